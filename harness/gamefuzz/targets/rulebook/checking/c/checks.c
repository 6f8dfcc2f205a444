/* The `ext fun` by which a driver checks a state. They ask for a hook only where rlc's own tools
 * would call it, and hold its result only to what those tools need.
 *
 * The build defines CHECK_<NAME> as the number of each check in checks.py.
 */
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "driver.h"
#include "frame.h"
#include "progress.h"
#include "record.h"

enum { CHANCE = -1, NOBODY = -2 };
enum { PRINT_ONE_STATE_IN = 256 };
enum { MOST_SCORED_PLAYERS = 1024 };

static struct Progress *game;

static FILE *real_stdout; /* Set while `stdout` is replaced. */

static bool runs(int check) {
  if (!gf_check_enabled(check)) return false;
  gf_check_ran(check);
  return true;
}

__attribute__((noreturn, format(printf, 1, 2))) static void gf_fail(const char *format, ...) {
  char message[MESSAGE_BYTES];
  va_list values;
  va_start(values, format);
  vsnprintf(message, sizeof message, format, values);
  va_end(values);
  gf_broken_invariant(message);
}

void rl_gf_printed_(void) {
  if (real_stdout) stdout = real_stdout;
  real_stdout = NULL;
}

void progress_resume(struct Progress *progress, int64_t *frame, int64_t moves) {
  rl_gf_printed_(); /* The last game may have been abandoned inside pretty_print. */
  gf_frame = frame;
  game = progress;
  game->moves_before = gf_record->moves - moves;
}

void progress_start(struct Progress *progress, int64_t *frame) {
  *progress = (struct Progress){.moves = -1, .mover = NOBODY};
  progress_resume(progress, frame, 0);
}

/* RL passes the frame's first field by reference, which gives the address of the frame. */
void rl_gf_game_starts__int64_t(int64_t *frame) {
  static struct Progress progress;
  progress_start(&progress, frame);
}

/* True at the start of a game, and after an attempt that was a move. */
void rl_gf_is_new_state__r_bool(bool *is_new) {
  int64_t moves = gf_record->moves - game->moves_before;
  *is_new = moves != game->moves;
  if (*is_new && moves && game->current != CHANCE) game->mover = game->current;
  game->moves = moves;
  game->scores = 0;
}

void rl_gf_show_frame_(void) {
  if (!gf_wants_state()) return;
  char *text = frame_text();
  gf_show_state(text);
  free(text);
}

void rl_gf_check_ranges_(void) {
  const char *failure = runs(CHECK_BINT_RANGE) ? frame_range_failure() : NULL;
  if (failure) gf_fail("bint_range: %s", failure);
}

void rl_gf_wants_invariant__r_bool(bool *wants) { *wants = runs(CHECK_INVARIANT); }

void rl_gf_invariant__bool_strlit(bool *holds, char **which) {
  if (!*holds) gf_fail("invariant: %s is false", *which);
}

/* Players. The later checks need the earlier hooks' results, even if those are not checked. */

static bool needs_current_player(void) {
  return gf_check_enabled(CHECK_GET_CURRENT_PLAYER) || gf_check_enabled(CHECK_SCORE);
}

void rl_gf_wants_num_players__r_bool(bool *wants) {
  *wants = !game->moves && (gf_check_enabled(CHECK_GET_NUM_PLAYERS) || needs_current_player());
}

void rl_gf_num_players__int64_t(int64_t *count) {
  if (runs(CHECK_GET_NUM_PLAYERS) && *count < 1) {
    gf_fail("get_num_players: it returned %" PRId64 ", but a game needs a player", *count);
  }
  game->players = *count > 0 ? *count : 0;
}

/* rlc's environment does not ask who is to move in a game that is over. */
void rl_gf_wants_current_player__r_bool(bool *wants) {
  *wants = !frame_is_done() && needs_current_player();
}

void rl_gf_current_player__int64_t(int64_t *player) {
  bool exists = *player >= CHANCE && (!game->players || *player < game->players);
  if (runs(CHECK_GET_CURRENT_PLAYER) && !exists) {
    if (!game->players) {
      gf_fail("get_current_player: it returned %" PRId64 " in a game that is not over", *player);
    }
    gf_fail("get_current_player: it returned %" PRId64 ", but the players are 0 to %" PRId64
            ", and -1 is chance",
            *player, game->players - 1);
  }
  game->current = exists ? *player : NOBODY;
}

static int64_t scored_player(void) { return frame_is_done() ? game->scores : game->mover; }

/* rlc's environment scores the player who moved, once chance has had its turns, and every player
 * at the end. */
void rl_gf_wants_score__r_bool(bool *wants) {
  int64_t due = game->current != CHANCE && game->mover != NOBODY;
  if (frame_is_done()) due = game->players ? game->players : 1;
  *wants = game->scores < due && game->scores < MOST_SCORED_PLAYERS && runs(CHECK_SCORE);
}

void rl_gf_scored_player__r_int64_t(int64_t *player) { *player = scored_player(); }

void rl_gf_score__double(double *score) {
  if (!isfinite(*score)) {
    gf_fail("score: it returned %s for player %" PRId64, isnan(*score) ? "NaN" : "infinity",
            scored_player());
  }
  game->scores++;
}

/* What pretty_print prints is thrown away, so that it is not taken for the game's own output. */
void rl_gf_wants_pretty_print__r_bool(bool *wants) {
  static FILE *discarded;
  *wants = gf_check_enabled(CHECK_PRETTY_PRINT) && gf_sampled(PRINT_ONE_STATE_IN);
  if (!*wants) return;
  gf_check_ran(CHECK_PRETTY_PRINT);
  if (!discarded) discarded = fopencookie(NULL, "w", (cookie_io_functions_t){0});
  if (!discarded) gf_refuse("out of memory");
  real_stdout = stdout;
  stdout = discarded;
}

void rl_gf_wants_log__r_bool(bool *wants) { *wants = frame_is_done() && runs(CHECK_LOG); }

void rl_gf_wants_max_length__r_bool(bool *wants) {
  *wants = game->moves && runs(CHECK_MAX_GAME_LENGHT);
}

/* Only a warning: the hook suggests where a tool may cut a game short, and promises nothing. */
void rl_gf_max_length__int64_t(int64_t *most) {
  if (game->moves - 1 != (*most > 0 ? *most : 0)) return;
  char text[WARNING_BYTES];
  snprintf(text, sizeof text, "max_game_lenght: it returns %" PRId64 ", but a game is longer",
           *most);
  gf_warn(text);
}

/* Around a hook that may change the game. A check must not alter what is played after it. */

static struct Snapshot before_hook;

void rl_gf_save_state_(void) { frame_save(&before_hook); }

void rl_gf_restore_state_(void) {
  static struct Snapshot after_hook;
  frame_save(&after_hook);
  if (!snapshots_equal(&before_hook, &after_hook)) frame_load(&before_hook);
}
