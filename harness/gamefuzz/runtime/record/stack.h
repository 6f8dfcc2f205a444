/* The call stack of the game, read from the unwind tables when something has gone wrong. */
#ifndef GAMEFUZZ_STACK_H_
#define GAMEFUZZ_STACK_H_

#include <stdint.h>

/* Says that the frames above this one are the engine's, and so of no interest. */
void stack_starts_at(const void *frame);

/* Stores an address within each running instruction or call of this binary, innermost first, and
 * returns how many. Works in a signal handler. A damaged stack gives the frames that can be read.
 */
int stack_capture(uint64_t *addresses, int room);

#endif
