/* A search through the moves of one state.
 *
 * The picks of an attempt are a path through a tree, whose shape the driver reveals as it goes.
 * The search has the driver try again and again, and steers it along each path once, depth first,
 * starting from the one first picked. The first pick of a path is its action.
 */
#ifndef GAMEFUZZ_SEARCH_H_
#define GAMEFUZZ_SEARCH_H_

#include <stdbool.h>
#include <stdint.h>

enum { SEARCH_DEPTH = 64 };

struct Level {
  uint64_t last, value;
  uint64_t steps; /* Values tried before this one. */
  bool held;      /* Is sampled, so its other values are not tried in turn. */
};

struct Search {
  struct Level levels[SEARCH_DEPTH];
  int depth;       /* Picks made in this try. */
  int fixed;       /* Levels that keep their value from the try before. */
  int tries;       /* Since the action last changed. */
  int resamples;   /* Likewise. */
  bool sampled;    /* Some path of this action was left out. */
  bool incomplete; /* Some path of any action was. */
  bool shuffles, persists;
  uint64_t random;
};

/* Starts a search that tries each level's values in rising order, from 0. */
static inline void search_reset(struct Search *search) {
  search->depth = search->fixed = search->tries = search->resamples = 0;
  search->sampled = search->incomplete = search->shuffles = search->persists = false;
}

/* Makes the search try each level's values in a random order. The first one that leads to a legal
 * move is then any such value with equal chance.
 *
 * A search that `persists` does not stop at an action whose paths it cannot all try. It draws that
 * action's picks afresh a number of times, and then goes on to the other actions. */
void search_shuffle(struct Search *search, uint64_t seed, bool persists);

/* Notes a pick of the first try. */
void search_note(struct Search *search, uint64_t last, uint64_t value);

/* The pick to make in a later try. */
uint64_t search_pick(struct Search *search, uint64_t last);

/* Says that the pick just made is a sample, whose other values are not to be tried in turn. */
void search_hold(struct Search *search);

/* Moves on to the next path. False when there is none, or the search has grown too long. */
bool search_step(struct Search *search);

#endif
