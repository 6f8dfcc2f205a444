/* What a driver defines so that the search in runtime/explore/ can play on from copied states.
 *
 * These functions are gf_play cut into steps. With the same input, this makes the same picks and
 * the same moves as gf_play does, and runs the same checks:
 *
 *   struct GfState *state = gf_state_new();
 *   while (!gf_state_is_over(state) && gf_state_move(state)) {}
 *   gf_state_leave(state);
 *   gf_state_free(state);
 *
 * One state is in play at a time: the one last given by gf_state_new or to gf_state_resume. Any of
 * the functions may fail as a game does, and is then left by a long jump. The search believes a
 * failure only once gf_play has repeated it from the first move.
 */
#ifndef GAMEFUZZ_EXPLORE_H_
#define GAMEFUZZ_EXPLORE_H_

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { GF_MOST_SLOTS = 1 << 14 };

struct GfState;

/* Starts a game. It makes no attempt. */
struct GfState *gf_state_new(void);

/* A copy that shares nothing with the original, or NULL if this game cannot be copied. */
struct GfState *gf_state_copy(const struct GfState *state);

/* Says that play goes on from this copy, which is `moves` moves into its game. */
void gf_state_resume(struct GfState *state, int64_t moves);

bool gf_state_is_over(const struct GfState *state);

/* Makes attempts until one is a move, and returns true without starting another. Returns false if
 * gf_attempt does, or if there is nothing to attempt. */
bool gf_state_move(struct GfState *state);

/* Runs the checks of a game's last state. It is called when the game is over or gf_state_move has
 * returned false. The search drops most states in mid-game without it. */
void gf_state_leave(struct GfState *state);

void gf_state_free(struct GfState *state);

/* The bytes that a copy takes, with all that it holds on the heap. An estimate should err on the
 * high side, and must depend on neither addresses nor the clock. */
size_t gf_state_size(const struct GfState *state);

/* Writes the state's values, one for each slot, and returns how many: at most GF_MOST_SLOTS.
 *
 * A slot means the same in every state of a game, such as one field or one cell of a board, and
 * those past the count read as 0. So a part whose length varies comes last, or has a fixed run of
 * slots with a hash of what does not fit. No value depends on an address. A state that is
 * over may have other slots, or none. */
size_t gf_state_read(const struct GfState *state, int64_t *values);

/* Optional: the first so many slots matter in any game, as the number of legal moves and the final
 * score do. Their extremes get a share of the search, however many other slots there are. */
__attribute__((weak)) extern const int gf_key_slots;

/* Defined by the search. Picks the index of one of these actions, as gf_pick(0, count - 1) does.
 * Knowing the actions lets the search favour some, and play one again in a changed game. */
int64_t gf_pick_action(const int64_t *actions, int64_t count, int64_t player);

#ifdef __cplusplus
}
#endif

#endif
