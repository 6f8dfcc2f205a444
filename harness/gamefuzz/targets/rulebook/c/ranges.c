#include "ranges.h"

#include <string.h>

static const struct Range kEverything = {INT64_MIN, INT64_MAX};

/* A slot that is not in the mask has every value. */
static struct {
  uint64_t mask;
  struct Ranges slots[RANGE_SLOTS];
} path, kept;
static bool any_kept;

static int64_t lesser(int64_t a, int64_t b) { return a < b ? a : b; }
static int64_t greater(int64_t a, int64_t b) { return a > b ? a : b; }

void ranges_append(struct Ranges *ranges, struct Range range) {
  if (range.low > range.high) return;
  if (ranges->count) {
    struct Range *last = &ranges->at[ranges->count - 1];
    if ((__int128)range.low <= (__int128)last->high + 1 || ranges->count == MOST_RANGES) {
      last->high = greater(last->high, range.high);
      return;
    }
  }
  ranges->at[ranges->count++] = range;
}

static void copy(struct Ranges *to, const struct Ranges *from) {
  to->count = from->count;
  to->at[0] = from->at[0]; /* Mostly the only one, and not worth a call of memcpy. */
  for (int index = 1; index < from->count; index++) to->at[index] = from->at[index];
}

void ranges_intersect(struct Ranges *ranges, const struct Range *with, int count) {
  if (ranges->count == 1 && count == 1) { /* By far the most common case. */
    ranges->at[0] = overlap(ranges->at[0], *with);
    ranges->count = ranges->at[0].low <= ranges->at[0].high;
    return;
  }
  struct Ranges both;
  both.count = 0;
  for (int a = 0, b = 0; a < ranges->count && b < count;) {
    ranges_append(&both, overlap(ranges->at[a], with[b]));
    ranges->at[a].high < with[b].high ? a++ : b++;
  }
  copy(ranges, &both);
}

static void unite(struct Ranges *ranges, const struct Ranges *with) {
  struct Ranges either;
  either.count = 0;
  for (int a = 0, b = 0; a < ranges->count || b < with->count;) {
    bool ours = b == with->count || (a < ranges->count && ranges->at[a].low < with->at[b].low);
    ranges_append(&either, ours ? ranges->at[a++] : with->at[b++]);
  }
  copy(ranges, &either);
}

int ranges_related(enum Relation relation, int64_t bound, struct Range *out) {
  int count = 0;
  bool below = relation == LESS || relation == NOT_EQUAL;
  bool above = relation == GREATER || relation == NOT_EQUAL;
  if (below && bound > INT64_MIN) out[count++] = (struct Range){INT64_MIN, bound - 1};
  if (above && bound < INT64_MAX) out[count++] = (struct Range){bound + 1, INT64_MAX};
  if (relation == LESS_EQUAL) out[count++] = (struct Range){INT64_MIN, bound};
  if (relation == GREATER_EQUAL) out[count++] = (struct Range){bound, INT64_MAX};
  if (relation == EQUAL) out[count++] = (struct Range){bound, bound};
  return count;
}

struct Ranges *ranges_on_path(int slot) {
  if (!(path.mask >> slot & 1)) {
    path.mask |= UINT64_C(1) << slot;
    path.slots[slot].count = 1;
    path.slots[slot].at[0] = kEverything;
  }
  return &path.slots[slot];
}

void ranges_reset(void) {
  any_kept = false;
  path.mask = 0;
}

void ranges_start_path(void) { path.mask = 0; }

/* Inlined, each relation's common case is a comparison or two. */
__attribute__((always_inline)) bool ranges_narrow(int slot, enum Relation relation, int64_t bound) {
  struct Range with[2];
  int count = ranges_related(relation, bound, with);
  struct Ranges *ranges = ranges_on_path(slot);
  if (ranges->count == 1 && count) {
    struct Range whole = ranges->at[0];
    ranges->count = 0;
    for (int index = 0; index < count; index++) {
      struct Range part = ranges->at[ranges->count] = overlap(whole, with[index]);
      ranges->count += part.low <= part.high;
    }
  } else {
    ranges_intersect(ranges, with, count);
  }
  return ranges->count > 0;
}

void ranges_keep_path(void) {
  kept.mask = any_kept ? kept.mask & path.mask : path.mask;
  for (uint64_t left = kept.mask; left; left &= left - 1) {
    int slot = __builtin_ctzll(left);
    (any_kept ? unite : copy)(&kept.slots[slot], &path.slots[slot]);
  }
  any_kept = true;
}

void ranges_allowed(int slot, struct Range domain, struct Ranges *allowed) {
  allowed->count = any_kept;
  allowed->at[0] = kEverything;
  if (any_kept && kept.mask >> slot & 1) copy(allowed, &kept.slots[slot]);
  if (domain.low > INT64_MIN || domain.high < INT64_MAX) ranges_intersect(allowed, &domain, 1);
}

bool ranges_witness(int slot, int64_t *value) {
  if (!(path.mask >> slot & 1) || !path.slots[slot].count) return false;
  struct Range first = path.slots[slot].at[0];
  *value = lesser(greater(0, first.low), first.high);
  return true;
}
