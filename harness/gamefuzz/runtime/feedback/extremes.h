/* The least and the greatest value that each gauge has had, and the games that reached them. */
#ifndef GAMEFUZZ_EXTREMES_H_
#define GAMEFUZZ_EXTREMES_H_

#include <stdint.h>

enum { GAUGE_SLOTS = 512, STATE_COUNTERS = 1 << 15 };

/* A moment in the game of one input. */
struct Landmark {
  uint64_t hash;
  int attempts; /* 0 if the moment is not in the game's log. */
};

/* Notes that a gauge has this value, whose counter this game has not set before. */
void extremes_note(int slot, int64_t value, int counter);

/* Where a gauge was at an extreme, of all extremes the least explored. */
struct Landmark extremes_rarest(void);

#endif
