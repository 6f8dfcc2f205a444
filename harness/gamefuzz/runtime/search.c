#include "search.h"

#include "random.h"

enum {
  SEARCH_TRIES = 10000,   /* The most tries in turn for one action. */
  SEARCH_RESAMPLES = 64,  /* The most fresh draws for one action. */
  SEARCH_WIDTH = 1 << 16, /* The most values of a pick that are tried in turn. */
};

/* Only an exact variant repairs its picks. The others search only to prove a dead end. */
static bool is_shuffled(const struct Search *search) { return GF_EXACT && search->shuffles; }

void search_shuffle(struct Search *search, uint64_t seed, bool persists) {
  search->shuffles = true;
  search->persists = persists;
  search->random = seed;
}

void search_note(struct Search *search, uint64_t last, uint64_t value) {
  if (search->depth == SEARCH_DEPTH) {
    search->sampled = search->incomplete = true;
    return;
  }
  search->levels[search->depth++] = (struct Level){last, value, 0, last >= SEARCH_WIDTH};
}

uint64_t search_pick(struct Search *search, uint64_t last) {
  if (search->depth < search->fixed) {
    const struct Level *level = &search->levels[search->depth++];
    /* Only a precondition with side effects can change the tree between tries. */
    if (level->last != last) search->incomplete = true;
    return level->value > last ? level->value % (last + 1) : level->value;
  }
  uint64_t value = is_shuffled(search) ? random_up_to(&search->random, last) : 0;
  search_note(search, last, value);
  return value;
}

void search_hold(struct Search *search) {
  if (search->depth) search->levels[search->depth - 1].held = true;
}

/* One of the values that the level has not had yet, by a step of Fisher and Yates's shuffle. */
static uint64_t draw_untried(struct Search *search, int depth) {
  static uint16_t untried[SEARCH_DEPTH][SEARCH_WIDTH];
  const struct Level *level = &search->levels[depth];
  uint16_t *values = untried[depth];
  uint32_t left = level->last - level->steps, first = level->value;
  if (!level->steps) {
    for (uint32_t index = 0; index < left; index++) values[index] = index + (index >= first);
  }
  uint64_t drawn = random_up_to(&search->random, left - 1), value = values[drawn];
  values[drawn] = values[left - 1];
  return value;
}

/* Starts a try that repeats this many picks, and makes the later ones anew. */
static bool retry_after(struct Search *search, int picks) {
  search->fixed = picks;
  search->depth = 0;
  return true;
}

/* Starts a try with another value at this level. False if it has had them all. */
static bool advance(struct Search *search, int depth) {
  struct Level *level = &search->levels[depth];
  if (level->steps == level->last) return false;
  level->value = is_shuffled(search) ? draw_untried(search, depth) : level->value + 1;
  level->steps++;
  return retry_after(search, depth + 1);
}

bool search_step(struct Search *search) {
  if (!search->depth) return false;
  bool too_long = ++search->tries >= SEARCH_TRIES;
  search->sampled |= too_long;
  for (int depth = search->depth - 1; depth > 0 && !too_long; depth--) {
    if (search->levels[depth].held) {
      search->sampled = true;
    } else if (advance(search, depth)) {
      return true;
    }
  }
  search->incomplete |= search->sampled;
  if (search->persists && search->sampled && search->resamples++ < SEARCH_RESAMPLES) {
    return retry_after(search, 1);
  }
  /* Otherwise another action gets its turn only if this one has no legal move for certain. */
  if (search->incomplete && !search->persists) return false;
  search->tries = search->resamples = 0;
  search->sampled = false;
  return advance(search, 0);
}
