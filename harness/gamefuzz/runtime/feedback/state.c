/* Feedback from the game's own state: each value of each gauge is one more counter for libFuzzer.
 */
#include <stdbool.h>

#include "extremes.h"
#include "record.h"
#include "rounding.h"

/* Each slot's counters are a run that starts this far on, so small values seldom collide. */
enum { SLOT_STRIDE = 661 };

__attribute__((section("__libfuzzer_extra_counters"),
               used)) static uint8_t counters[STATE_COUNTERS];

static void count(int slot, int64_t value) {
  int index = (slot * SLOT_STRIDE + rounded_value(value)) % STATE_COUNTERS;
  if (counters[index]) return;
  counters[index] = 1;
  if (GF_MOVES) extremes_note(slot, value, index);
}

/* RL passes by reference, so the values after the first are reached through it. */
void rl_gf_observe__int64_t_int64_t_int64_t(int64_t *slot, int64_t *values, int64_t *how_many) {
  static int64_t before[GAUGE_SLOTS], seen_in_exec[GAUGE_SLOTS];
  bool first_move = seen_in_exec[*slot] != gf_record->execs;
  seen_in_exec[*slot] = gf_record->execs;
  for (int64_t at = 0, *old = before + *slot; at < *how_many; at++) {
    if (first_move || values[at] != old[at]) count(*slot + at, old[at] = values[at]);
  }
}
