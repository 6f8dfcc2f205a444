#include "integers.h"

#include "attempt.h"
#include "driver.h"

const struct Ranges kAnyInteger = {1, {{INT64_MIN, INT64_MAX}}};

/* The thesis's pick: anywhere between the least and the greatest value. */
static int64_t pick_in_hull(const struct Ranges *allowed) {
  int64_t low = allowed->at[0].low, high = allowed->at[allowed->count - 1].high;
  return low == INT64_MIN && high == INT64_MAX ? gf_pick_raw() : gf_pick(low, high);
}

/* The position of the first allowed value that is not below `value`, or else of the last one. */
static uint64_t position_of(const struct Ranges *allowed, int64_t value) {
  uint64_t before = 0;
  for (const struct Range *range = allowed->at; range < allowed->at + allowed->count; range++) {
    if (value < range->low) return before;
    if (value <= range->high) return before + last_of((struct Range){range->low, value});
    before += last_of(*range) + 1;
  }
  return before - 1;
}

/* A uniform pick from a huge range never gives the values that games are written for. So half
 * the picks are small numbers, and some are at either end. The rest are raw bytes, kept as they
 * are if they are allowed, which lets the engine's compare tracing place an exact value. */
static int64_t pick_in_wide(const struct Ranges *allowed, uint64_t last) {
  uint64_t kind = attempt_sample(7);
  if (kind < 3) {
    int64_t raw = gf_pick_raw();
    int64_t nearest = ranges_nth(allowed, position_of(allowed, raw));
    return nearest == raw ? raw : ranges_nth(allowed, (uint64_t)raw % (last + 1));
  }
  if (kind == 3) {
    uint64_t inward = attempt_sample(3);
    return ranges_nth(allowed, attempt_sample(1) ? last - inward : inward);
  }
  static const uint64_t kReach[] = {3, 15, 127, 4095};
  uint64_t zero = position_of(allowed, 0), distance = attempt_sample(kReach[kind - 4]);
  bool downward = attempt_sample(3) == 3 ? distance <= zero : distance > last - zero;
  return ranges_nth(allowed, downward ? zero - distance : zero + distance);
}

int64_t pick_within(const struct Ranges *allowed) {
  if (!GF_EXACT) return pick_in_hull(allowed);
  uint64_t last = allowed->count - 1;
  for (int index = 0; index < allowed->count; index++) last += last_of(allowed->at[index]);
  return last >= WIDE_RANGE ? pick_in_wide(allowed, last) : ranges_nth(allowed, attempt_pick(last));
}
