/* The parts of an attempt that the runtime's own files share. Drivers use driver.h. */
#ifndef GAMEFUZZ_ATTEMPT_H_
#define GAMEFUZZ_ATTEMPT_H_

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Begins a game that draws its picks from this input. */
void attempts_start(const uint8_t *data, size_t size);

/* A value from 0 to `last`. After a failed pick, the attempt's other picks are 0. */
uint64_t attempt_pick(uint64_t last);

/* The index of one of these action statements. */
uint64_t attempt_choose(const int64_t *statements, int count);

/* Gives another value for the last pick of an attempt that the game has just rejected, and so makes
 * the try that gf_attempt would begin next. False if that try would differ in more than this pick.
 * Only for an exact variant, and only if rejecting the attempt has changed nothing in the game. */
bool attempt_repick(uint64_t *value);

/* Whether the attempt is of the usual kind: open, picked from the input, and not written down. */
bool attempt_is_plain(void);

/* Whether the attempt that is over was such a one, and a move. The next is then plain too. */
bool attempt_was_plain_move(void);

/* attempt_pick for a plain attempt, without the code for any other. */
uint64_t attempt_pick_plainly(uint64_t last);

/* gf_verdict for a plain attempt that is legal, once gf_picked has been asked. */
void attempt_becomes_move(void);

/* Whether the attempt may still become a move. */
bool attempt_is_open(void);

/* Makes the attempt illegal without giving it to the game. */
void attempt_fail(void);

/* Counts the attempt as a pick of an action that is not available. */
void attempt_unavailable(void);

/* One of the picks that make up a value from a huge domain. An enumeration leaves it alone. */
uint64_t attempt_sample(uint64_t last);

/* Says that a pick samples its values rather than lists them, so no enumeration of it is complete.
 */
void attempt_is_open_ended(void);

/* Turns to looking in the game's last state for a legal move, by more attempts that are never
 * applied. For a driver that cannot list legal moves, once gf_attempt has returned false. */
bool attempt_probe(void);

/* Begins the first of a series of attempts that tries every move of a state. Unlike a probe's, they
 * are applied, so the caller restores the state between them. */
void attempt_list_moves(void);

/* Begins the next of those attempts. False when there is none. */
bool attempt_list_next(void);

/* Whether the series left out no move. */
bool attempt_list_is_whole(void);

#endif
