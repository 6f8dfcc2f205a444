/* An enumeration of the moves of one state.
 *
 * The picks of an attempt are a path through a tree, whose shape the driver reveals as it goes.
 * The enumeration has the driver try again and again, and steers it along each path once, depth
 * first, starting from the one first picked. The first pick of a path is its action.
 */
#ifndef GAMEFUZZ_ENUMERATION_H_
#define GAMEFUZZ_ENUMERATION_H_

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum { MOST_PICKS = 64 };

/* Every move writes these, so they are packed to take few stores. */

struct Level {
  uint64_t last, value;
  uint32_t steps; /* Values tried before this one. */
  uint32_t held;  /* Is sampled, so its other values are not tried in turn. */
};

struct Enumeration {
  int depth;         /* Picks made in this try. */
  int16_t fixed;     /* Levels that keep their value from the try before. */
  int16_t resamples; /* Fresh draws since the action last changed. */
  int count;         /* Tries since then. */
  bool sampled;      /* Some path of this action was left out. */
  bool incomplete;   /* Some path of any action was. */
  bool shuffles, persists;
  uint64_t random;
  struct Level levels[MOST_PICKS];
};

/* Starts an enumeration that tries each level's values in rising order, from 0. */
static inline void enumeration_reset(struct Enumeration *tries) {
  memset(tries, 0, offsetof(struct Enumeration, random));
}

/* Makes the enumeration try each level's values in a random order. The first one that leads to a
 * legal move is then any such value with equal chance.
 *
 * An enumeration that `persists` does not stop at an action whose paths it cannot all try. It draws
 * that action's picks afresh a number of times, and then goes on to the other actions. */
void enumeration_shuffle(struct Enumeration *tries, uint64_t seed, bool persists);

/* Notes a pick of the first try. */
void enumeration_note(struct Enumeration *tries, uint64_t last, uint64_t value);

/* The pick to make in a later try. */
uint64_t enumeration_pick(struct Enumeration *tries, uint64_t last);

/* Says that the pick just made is a sample, whose other values are not to be tried in turn. */
void enumeration_hold(struct Enumeration *tries);

/* Moves on to the next path. False when there is none, or the enumeration has grown too long. */
bool enumeration_step(struct Enumeration *tries);

/* Whether the next path differs from this one only in its last pick, which is an argument's. */
bool enumeration_can_step_last(const struct Enumeration *tries);

/* Moves on to that path as if its picks had been made again, and returns the last one. */
uint64_t enumeration_step_last(struct Enumeration *tries);

#endif
