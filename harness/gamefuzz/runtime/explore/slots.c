#include "slots.h"

#include <emmintrin.h>

#include "chance.h"

enum { BLOCK_SLOTS = 8, HUGE_VALUE = 1 << 16, RESTLESS_ONE_IN = 8 };

/* The last state and the one before it. Each is zero past its length. */
static _Alignas(__m128i) int64_t readings[2][GF_MOST_SLOTS];
static int lengths[2], latest;

struct Slots slots = {.values = readings[0]};

/* A bit for each slot of the block that differs. Most blocks have none. */
static unsigned differing_slots(const int64_t *left, const int64_t *right) {
  const __m128i *a = (const __m128i *)left, *b = (const __m128i *)right;
  /* Saturation keeps a half of a slot from becoming 0, until each slot is one byte. */
  __m128i low = _mm_packs_epi32(a[0] ^ b[0], a[1] ^ b[1]);
  __m128i high = _mm_packs_epi32(a[2] ^ b[2], a[3] ^ b[3]);
  __m128i words = _mm_packs_epi32(low, high), zero = _mm_setzero_si128();
  return UINT8_MAX & ~_mm_movemask_epi8(_mm_cmpeq_epi8(_mm_packs_epi16(words, zero), zero));
}

static void note_change(int slot, int64_t before, int64_t value, bool follows) {
  slots.changes[slots.changed++] = (struct Change){slot, before};
  slots.hash += slot_hash(slot, value) - slot_hash(slot, before);
  if (!follows) return;
  struct Habits *habits = &slots.habits[slot];
  habits->is_number |= (uint64_t)value > 1;
  habits->rises += value > before;
  habits->falls += value < before;
  habits->leaps += value > HUGE_VALUE || value < -HUGE_VALUE;
}

void slots_read(const struct GfState *state, bool follows) {
  const int64_t *old = readings[latest];
  int64_t *new = readings[!latest];
  int stale = lengths[!latest];
  lengths[!latest] = GF_MOST_SLOTS; /* In case the reading fails halfway. */
  int length = gf_state_read(state, new);
  if (length < stale) memset(new + length, 0, (stale - length) * sizeof *new);
  int longer = length > lengths[latest] ? length : lengths[latest];
  lengths[latest = !latest] = length;
  if (slots.count < length) slots.count = length;
  slots.values = new;
  slots.changed = 0;
  slots.moves += follows;
  for (int block = 0; block < longer; block += BLOCK_SLOTS) {
    unsigned differing = differing_slots(old + block, new + block);
    for (; differing; differing &= differing - 1) {
      int slot = block + __builtin_ctz(differing);
      note_change(slot, old[slot], new[slot], follows);
    }
  }
}

bool slot_is_clock(int slot) {
  const struct Habits *habits = &slots.habits[slot];
  return habits->rises == slots.moves || habits->falls == slots.moves;
}

static int64_t changes_of(int slot) { return slots.habits[slot].rises + slots.habits[slot].falls; }

static bool changes_often(int slot) { return changes_of(slot) * RESTLESS_ONE_IN >= slots.moves; }

bool slot_is_noise(int slot) {
  return changes_often(slot) && 2 * slots.habits[slot].leaps > changes_of(slot);
}

bool slot_is_monotonic(int slot) { return !slots.habits[slot].rises || !slots.habits[slot].falls; }

bool slot_is_restless(int slot) {
  return slot_is_noise(slot) || (changes_often(slot) && slot_is_monotonic(slot));
}

int slots_draw(int *drawn, int count) {
  static int64_t bounds[GF_MOST_SLOTS];
  int64_t total = 0;
  for (int slot = 0; slot < slots.count; slot++) {
    bool is_fit = changes_of(slot) && !slot_is_clock(slot) && !slot_is_noise(slot);
    if (is_fit) total += INT64_C(1) << (64 - __builtin_clzll(changes_of(slot))) / 2;
    bounds[slot] = total;
  }
  if (!total) return 0;
  for (int index = 0; index < count; index++) {
    drawn[index] = 0;
    for (int64_t point = below(total); bounds[drawn[index]] <= point;) drawn[index]++;
  }
  return count;
}
