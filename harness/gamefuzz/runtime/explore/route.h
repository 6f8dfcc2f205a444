/* The moves from a game's start to the state in play, and the source of a rehearsal's picks.
 *
 * Picks are written as move_decoder.c reads them, and straight into the record. So the record has
 * an input that plays the whole game so far, even if the process is killed in mid-move.
 */
#ifndef GAMEFUZZ_ROUTE_H_
#define GAMEFUZZ_ROUTE_H_

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { MOST_MOVES = 1 << 17, MOST_MOVE_BYTES = (1 << 11) - 1 };

/* One move of a route. Its picks are in the input. */
struct Ply {
  uint16_t action;          /* The low bits of its action's id. */
  uint16_t action_bits : 5; /* How many of its bits chose the action. */
  uint16_t size : 11;       /* In bytes. A forced move has none. */
};

extern struct Route {
  uint8_t *input; /* A header, and then the bytes of each move. */
  size_t room;
  int length; /* In moves. */
  int played; /* The state in play is so many moves along. Those up to `length` are replayed. */
  struct Ply moves[MOST_MOVES];
  uint32_t starts[MOST_MOVES + 1]; /* Of each move in the input, and then of the next. */
  int64_t retries;                 /* Attempts that an enumeration has repeated, in all. */
  uint64_t choices;                /* The product of the ranges of the last move's picks. */
} route;

/* Starts an empty route in this memory. */
void route_open(uint8_t *input, size_t room);

/* Keeps only the first `length` moves. */
void route_cut(int length);

/* Whether another move might not fit. */
bool route_is_full(void);

/* The next three each dictate the next move. Otherwise its picks are left to bias.h. */

/* It is like this one, with these bytes, as far as the state allows. */
void route_imitate(struct Ply move, const uint8_t *bytes);

/* It is read from the start of these bytes of an input. `route_bytes_read` says how many it took.
 */
void route_read(const uint8_t *bytes, size_t size);
size_t route_bytes_read(void);

/* Its picks are the digits of this number, so the numbers below `choices` give every move. */
void route_count(uint64_t number);

/* Called around each gf_state_move. A move that is not ended is not part of the route. */
void route_move_starts(void);
void route_move_ends(void);

/* Makes the route an input that plays its moves and no others, and returns its size. */
size_t route_seal(bool runs_every_check);

/* In a rehearsal these stand in for their namesakes in input.h. */
bool route_next_attempt(bool rejected);
bool route_pick(uint64_t last, uint64_t *value);
bool route_raw(uint64_t *value);
void route_favour(const int64_t *actions);
void route_replace(void);
void route_note_pick(uint64_t last, uint64_t value);
void route_amend(uint64_t last, uint64_t value);
void route_note_raw(uint64_t value);
size_t route_position(void);
uint64_t route_seed(void);

/* Says who makes the next pick. */
void route_set_player(int64_t player);

#endif
