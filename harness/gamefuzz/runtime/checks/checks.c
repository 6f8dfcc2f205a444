/* Which checks run and when, and what a driver tells the harness besides a failure. */
#include "checks.h"

#include <string.h>

#include "driver.h"
#include "move_decoder.h"
#include "random.h"
#include "record.h"
#include "rehearsal.h"
#include "transcript.h"

static struct {
  const uint8_t *input;
  size_t size;
  int64_t earlier_moves; /* Those of all the games before this one. */
  bool is_seeded;
  uint64_t random;
} checked;

void checks_start(const uint8_t *data, size_t size) {
  checked.input = data;
  checked.size = size;
  checked.earlier_moves = gf_record->moves;
  checked.is_seeded = false;
}

bool gf_hunting(void) { return record_settings.checks != 0; }

bool gf_check_enabled(int number) { return record_settings.checks >> number & 1; }

void gf_check_ran(int number) { gf_record->checks_run |= UINT64_C(1) << number; }

bool gf_confirming(void) {
  return GF_EXPLORE && !is_rehearsing() && checked.size && checked.input[0] == CONFIRMING_BYTE;
}

bool gf_sampled(uint64_t one_in) {
  if (one_in <= 1 || gf_tracing() || gf_confirming()) return true;
  /* Inverted, since a decoder may draw its made-up moves from the same hash. */
  if (!checked.is_seeded) checked.random = ~hash_bytes(checked.input, checked.size);
  checked.is_seeded = true;
  return !random_up_to(&checked.random, one_in - 1);
}

bool gf_wants_state(void) { return record_settings.wants_state; }

void gf_show_state(const char *text) {
  record_copy_text(gf_record->state, STATE_BYTES, text);
  gf_record->has_state = 1;
}

/* A loop, since libFuzzer would take a call of strcmp for a comparison that the game made. */
static bool is_warning(const struct Warning *warning, const char *text) {
  for (int at = 0; at < WARNING_BYTES - 1 && (text[at] || warning->text[at]); at++) {
    if (text[at] != warning->text[at]) return false;
  }
  return true;
}

void gf_warn(const char *text) {
  struct Warning *warning = gf_record->warnings, *end = warning + gf_record->warning_count;
  while (warning < end && !is_warning(warning, text)) warning++;
  int64_t moves = gf_record->moves - checked.earlier_moves;
  if (warning == gf_record->warnings + WARNING_SLOTS) return;
  if (is_rehearsing()) {
    rehearsal.has_warning |= warning == end;
    return;
  }
  if (warning < end && warning->moves <= moves) return;
  /* The process may be killed at any point, and must not leave half an input behind. */
  __atomic_store_n(&warning->input_size, NO_INPUT, __ATOMIC_SEQ_CST);
  warning->moves = moves;
  if (checked.size <= WARNING_INPUT_BYTES && !script_is_open()) {
    if (checked.size) memcpy(warning->input, checked.input, checked.size);
    __atomic_store_n(&warning->input_size, checked.size, __ATOMIC_RELEASE);
  }
  if (warning < end) return;
  record_copy_text(warning->text, WARNING_BYTES, text);
  __atomic_add_fetch(&gf_record->warning_count, 1, __ATOMIC_RELEASE);
}
