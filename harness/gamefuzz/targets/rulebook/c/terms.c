/* The `ext fun` behind the terms of a path through a precondition. */
#include "ranges.h"
#include "solving.h"

#define NARROWING(name, relation)                                                          \
  void rl_gf_##name##__int64_t_int64_t_r_bool(bool *some, int64_t *slot, int64_t *bound) { \
    *some = ranges_narrow(*slot, relation, *bound);                                        \
  }
NARROWING(below, LESS)
NARROWING(at_most, LESS_EQUAL)
NARROWING(above, GREATER)
NARROWING(at_least, GREATER_EQUAL)
NARROWING(exactly, EQUAL)
NARROWING(other_than, NOT_EQUAL)

void rl_gf_linear__int64_t_int64_t_int64_t_int64_t_int64_t_int64_t_r_bool(
    bool *some, int64_t *slot, int64_t *slope, int64_t *offset, int64_t *relation, int64_t *slope2,
    int64_t *offset2) {
  *some = solve_linear(*slot, (struct Line){*slope, *offset}, *relation,
                       (struct Line){*slope2, *offset2});
}

void rl_gf_ordered__int64_t_int64_t_int64_t_r_bool(bool *some, int64_t *slot, int64_t *relation,
                                                   int64_t *other) {
  *some = solve_ordering(*slot, *relation, *other);
}

void rl_gf_keep_(void) {
  if (solving_finish_path()) ranges_keep_path();
}
