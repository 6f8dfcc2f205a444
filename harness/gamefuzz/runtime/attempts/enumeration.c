#include "enumeration.h"

#include "hints.h"
#include "random.h"

enum {
  MOST_TRIES = 10000,    /* The most tries in turn for one action. */
  MOST_RESAMPLES = 64,   /* The most fresh draws for one action. */
  MOST_VALUES = 1 << 16, /* The most values of a pick that are tried in turn. */
};

/* Only an exact variant repairs its picks. The others enumerate only to prove a dead end. */
static bool is_shuffled(const struct Enumeration *tries) { return GF_EXACT && tries->shuffles; }

void enumeration_shuffle(struct Enumeration *tries, uint64_t seed, bool persists) {
  tries->shuffles = true;
  tries->persists = persists;
  tries->random = seed;
}

void enumeration_note(struct Enumeration *tries, uint64_t last, uint64_t value) {
  if (tries->depth == MOST_PICKS) {
    tries->sampled = tries->incomplete = true;
    return;
  }
  tries->levels[tries->depth++] = (struct Level){last, value, 0, last >= MOST_VALUES};
}

uint64_t enumeration_pick(struct Enumeration *tries, uint64_t last) {
  if (tries->depth < tries->fixed) {
    const struct Level *level = &tries->levels[tries->depth++];
    /* Only a precondition with side effects can change the tree between tries. */
    if (level->last != last) tries->incomplete = true;
    return level->value > last ? level->value % (last + 1) : level->value;
  }
  uint64_t value = is_shuffled(tries) ? random_up_to(&tries->random, last) : 0;
  enumeration_note(tries, last, value);
  return value;
}

void enumeration_hold(struct Enumeration *tries) {
  if (tries->depth) tries->levels[tries->depth - 1].held = true;
}

/* One of the values that the level has not had yet, by a step of Fisher and Yates's shuffle. */
INLINED static uint64_t draw_untried(struct Enumeration *tries, int depth) {
  static uint16_t untried[MOST_PICKS][MOST_VALUES];
  const struct Level *level = &tries->levels[depth];
  uint16_t *values = untried[depth];
  uint32_t left = level->last - level->steps, first = level->value;
  if (!level->steps) {
    for (uint32_t index = 0; index < left; index++) values[index] = index + (index >= first);
  }
  uint64_t drawn = random_up_to(&tries->random, left - 1), value = values[drawn];
  values[drawn] = values[left - 1];
  return value;
}

/* Starts a try that repeats this many picks, and makes the later ones anew. */
static bool retry_after(struct Enumeration *tries, int picks) {
  tries->fixed = picks;
  tries->depth = 0;
  return true;
}

/* Gives the level a value that it has not had yet. It must have one. */
INLINED static uint64_t change_value(struct Enumeration *tries, int depth) {
  struct Level *level = &tries->levels[depth];
  level->value = is_shuffled(tries) ? draw_untried(tries, depth) : level->value + 1;
  level->steps++;
  return level->value;
}

/* Starts a try with another value at this level. False if it has had them all. */
static bool advance(struct Enumeration *tries, int depth) {
  if (tries->levels[depth].steps == tries->levels[depth].last) return false;
  change_value(tries, depth);
  return retry_after(tries, depth + 1);
}

INLINED bool enumeration_can_step_last(const struct Enumeration *tries) {
  if (tries->depth < 2 || tries->depth == MOST_PICKS) return false;
  const struct Level *level = &tries->levels[tries->depth - 1];
  return tries->count + 1 < MOST_TRIES && !level->held && level->steps != level->last;
}

INLINED uint64_t enumeration_step_last(struct Enumeration *tries) {
  tries->count++;
  return change_value(tries, tries->depth - 1);
}

bool enumeration_step(struct Enumeration *tries) {
  if (!tries->depth) return false;
  bool too_long = ++tries->count >= MOST_TRIES;
  tries->sampled |= too_long;
  for (int depth = tries->depth - 1; depth > 0 && !too_long; depth--) {
    if (tries->levels[depth].held) {
      tries->sampled = true;
    } else if (advance(tries, depth)) {
      return true;
    }
  }
  tries->incomplete |= tries->sampled;
  if (tries->persists && tries->sampled && tries->resamples++ < MOST_RESAMPLES) {
    return retry_after(tries, 1);
  }
  /* Otherwise another action gets its turn only if this one has no legal move for certain. */
  if (tries->incomplete && !tries->persists) return false;
  tries->count = tries->resamples = 0;
  tries->sampled = false;
  return advance(tries, 0);
}
