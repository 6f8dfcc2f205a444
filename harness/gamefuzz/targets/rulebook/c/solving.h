/* Terms that take more than a comparison with a bound: lines in a slot, and orderings of two.
 * Each narrows the current path, never by a value that satisfies it, and returns false if no
 * value is left. One that cannot be solved yet is tried again at the end of the path. */
#ifndef GAMEFUZZ_SOLVING_H_
#define GAMEFUZZ_SOLVING_H_

#include "ranges.h"

/* slope * x + offset, wrapping around as RL's arithmetic does. */
struct Line {
  int64_t slope, offset;
};

void solving_start_path(void);
bool solve_linear(int slot, struct Line left, enum Relation relation, struct Line right);
bool solve_ordering(int slot, enum Relation relation, int other);
bool solving_finish_path(void);

#endif
