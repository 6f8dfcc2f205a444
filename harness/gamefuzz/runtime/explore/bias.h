/* How a rollout chooses a pick that nothing dictates. Each rollout has its own bias, as in swarm
 * testing, since uniform play never keeps to a few of its actions for long. */
#ifndef GAMEFUZZ_BIAS_H_
#define GAMEFUZZ_BIAS_H_

#include <stdbool.h>
#include <stdint.h>

enum { UNIFORM = 0 };

/* Any other seed stands for one bias, which holds for the picks that follow. */
void bias_set(uint32_t seed);
uint32_t bias_seed(void);

/* How many moves ago the move was that should be played again now, or 0 for a fresh one. */
int bias_echo(void);

/* A value from 0 to `last`. Picks with equal roles have the same favourites. `actions` says what
 * the values stand for, and is NULL if they stand for themselves. */
uint64_t bias_pick(uint64_t last, const int64_t *actions, uint64_t role, int moves);

/* Any value, and often one that the game has compared something with. */
uint64_t bias_raw(void);

/* Notes an operand of the comparison at this place in the game's code. */
void bias_note_operand(uintptr_t place, uint64_t operand);

#endif
