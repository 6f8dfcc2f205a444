/* The values that an action's integer arguments may take, worked out as the driver walks the
 * paths through its precondition. Each integer has a slot.
 *
 * A path starts with every value, narrows slots term by term, and is kept if it reaches its end.
 * A pick draws from all that the kept paths allow.
 */
#ifndef GAMEFUZZ_RANGES_H_
#define GAMEFUZZ_RANGES_H_

#include <stdbool.h>
#include <stdint.h>

enum { RANGE_SLOTS = 64, MOST_RANGES = 64 };

struct Range {
  int64_t low, high;
};

/* In order, and neither overlapping nor touching. */
struct Ranges {
  int count;
  struct Range at[MOST_RANGES];
};

enum Relation { LESS, LESS_EQUAL, GREATER, GREATER_EQUAL, EQUAL, NOT_EQUAL };

/* One less than the number of its values. */
static inline uint64_t last_of(struct Range range) {
  return (uint64_t)range.high - (uint64_t)range.low;
}

static inline struct Range overlap(struct Range a, struct Range b) {
  struct Range both = {a.low > b.low ? a.low : b.low, a.high < b.high ? a.high : b.high};
  return both;
}

/* The value that has this many others before it. */
static inline int64_t ranges_nth(const struct Ranges *ranges, uint64_t index) {
  const struct Range *range = ranges->at;
  for (; index > last_of(*range); range++) index -= last_of(*range) + 1;
  return (uint64_t)range->low + index;
}

/* Forgets every path. */
void ranges_reset(void);

void ranges_start_path(void);

/* Narrows the slot to the values in this relation to `bound`. False if none is left. */
bool ranges_narrow(int slot, enum Relation relation, int64_t bound);

/* What the current path allows the slot. */
struct Ranges *ranges_on_path(int slot);

/* The values in this relation to `bound`, as at most two ranges. Returns how many. */
int ranges_related(enum Relation relation, int64_t bound, struct Range *out);

/* Adds a range that starts no earlier than the last. Out of room, it widens the last instead. */
void ranges_append(struct Ranges *ranges, struct Range range);

void ranges_intersect(struct Ranges *ranges, const struct Range *with, int count);

void ranges_keep_path(void);

/* What the kept paths allow the slot, within its type's domain. */
void ranges_allowed(int slot, struct Range domain, struct Ranges *allowed);

/* A value that the current path still allows the slot. False if the path has not narrowed it. */
bool ranges_witness(int slot, int64_t *value);

#endif
