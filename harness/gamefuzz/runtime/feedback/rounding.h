/* When two values of a game's state count as different. */
#ifndef GAMEFUZZ_ROUNDING_H_
#define GAMEFUZZ_ROUNDING_H_

#include <stdint.h>

/* Large values are told apart by their leading bits alone, or a score or a hash would make every
 * game look new. */
static inline uint64_t rounded_value(int64_t value) {
  enum { EXACT_BELOW = 256, LEADING_BITS = 4 };
  uint64_t size = value < 0 ? -(uint64_t)value : (uint64_t)value;
  if (size >= EXACT_BELOW) {
    int dropped = 64 - LEADING_BITS - __builtin_clzll(size);
    size = EXACT_BELOW + (dropped << LEADING_BITS) + (size >> dropped);
  }
  return 2 * size + (value < 0);
}

#endif
