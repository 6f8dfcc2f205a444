#include "measure.h"

#include "chance.h"
#include "slots.h"

enum { LOG_FRACTION_BITS = 8, MOST_DRAWN_SLOTS = 6, RARE_ONE_IN = 256 };
enum { STRICT_FACTOR = 2, LOOSE_FACTOR = 16 };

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

static bool is_near(int64_t a, int64_t b, int64_t factor) {
  int64_t noise = slots.moves / RARE_ONE_IN + 1;
  return a <= factor * (b + noise) && b <= factor * (a + noise);
}

/* Neighbours that behave alike are often the elements of one array. */
static bool are_alike(int slot, int other, int64_t factor) {
  const struct Habits *a = &slots.habits[slot], *b = &slots.habits[other];
  return a->is_number == b->is_number && is_near(a->rises, b->rises, factor) &&
         is_near(a->falls, b->falls, factor) && !slot_is_clock(slot) && !slot_is_noise(slot);
}

void measure_draw(void) {
  memset(measure.counts, 0, slots.count);
  int drawn[MOST_DRAWN_SLOTS];
  int count = slots_draw(drawn, 2 + below(MOST_DRAWN_SLOTS - 1));
  if (count && !one_in(3)) {
    int64_t tolerance = one_in(3) ? LOOSE_FACTOR : STRICT_FACTOR;
    int first = drawn[0], end = first + 1;
    while (first && are_alike(first - 1, drawn[0], tolerance)) first--;
    while (end < slots.count && are_alike(end, drawn[0], tolerance)) end++;
    memset(measure.counts + first, true, end - first);
    if (end - first > 1) count = 0;
  }
  while (count--) measure.counts[drawn[count]] = true;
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
