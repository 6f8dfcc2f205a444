#include "measure.h"

#include "chance.h"
#include "parts.h"
#include "slots.h"

enum { LOG_FRACTION_BITS = 8, MOST_DRAWN_SLOTS = 6 };

static struct {
  bool counts[GF_MOST_SLOTS];
  int64_t sign, total;
} measure;

/* About the logarithm of 1 + |value|. A sum of these is greatest when all grow together. */
static int64_t magnitude(int64_t value) {
  uint64_t size = (value < 0 ? -(uint64_t)value : (uint64_t)value) + 1;
  int zeros = __builtin_clzll(size);
  return ((int64_t)(63 - zeros) << LOG_FRACTION_BITS) +
         (size << zeros << 1 >> (64 - LOG_FRACTION_BITS));
}

void measure_draw(void) {
  memset(measure.counts, 0, slots.count);
  int drawn[MOST_DRAWN_SLOTS];
  int count = slots_draw(drawn, 2 + below(MOST_DRAWN_SLOTS - 1));
  if (count && one_in(2)) {
    /* Neighbours are often the elements of one array. */
    int reach = 2 << below(64 - __builtin_clzll(slots.count));
    int first = drawn[0] - below(reach);
    for (int slot = first < 0 ? 0 : first; slot < first + reach && slot < slots.count; slot++) {
      measure.counts[slot] = !slot_is_clock(slot) && !slot_is_noise(slot);
    }
  } else {
    while (count--) measure.counts[drawn[count]] = true;
  }
  measure.sign = one_in(4) ? -1 : 1;
}

void measure_resume(void) {
  measure.total = 0;
  for (int slot = 0; slot < slots.count; slot++) {
    if (measure.counts[slot]) measure.total += magnitude(slots.values[slot]);
  }
}

int64_t measure_update(void) {
  for (const struct Change *it = slots.changes; it < slots.changes + slots.changed; it++) {
    if (!measure.counts[it->slot]) continue;
    measure.total += magnitude(slots.values[it->slot]) - magnitude(it->before);
  }
  return measure.sign * measure.total;
}
