/* The search's random choices. They all come from one seed. */
#ifndef GAMEFUZZ_CHANCE_H_
#define GAMEFUZZ_CHANCE_H_

#include <stdbool.h>

#include "random.h"

extern uint64_t chance;

/* From 0 to `count - 1`. */
static inline uint64_t below(uint64_t count) { return random_up_to(&chance, count - 1); }

static inline bool one_in(uint64_t times) { return !below(times); }

/* A length from 1 to `most`. Each doubling is half as likely, so each gets about as much time. */
static inline int64_t some_length(int64_t most) {
  enum { MOST_DOUBLINGS = 24 };
  int64_t least = INT64_C(1) << random_level(&chance, MOST_DOUBLINGS);
  int64_t length = least + below(least);
  return length <= most ? length : 1 + (int64_t)below(most);
}

static inline int64_t least_of(int64_t a, int64_t b) { return a < b ? a : b; }

#endif
