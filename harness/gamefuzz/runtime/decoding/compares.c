/* The linker sends the game's compare tracing through here. Tracing takes much of a move's time,
 * and its only use is to place a value in raw bytes. So it stays off until a game picks some. */
#include "bias.h"
#include "move_decoder.h"

/* A search of states keeps the operands for itself. */
static void note_operands(const void *place, uint64_t a, uint64_t b) {
  if (!GF_EXPLORE) return;
  bias_note_operand(2 * (uintptr_t)place, a);
  bias_note_operand(2 * (uintptr_t)place + 1, b);
}

#define TRACED(name, type)                                      \
  void __real___sanitizer_cov_trace_##name(type a, type b);     \
  void __wrap___sanitizer_cov_trace_##name(type a, type b) {    \
    if (!has_raw_picks) return;                                 \
    note_operands(__builtin_return_address(0), a, b);           \
    if (!GF_EXPLORE) __real___sanitizer_cov_trace_##name(a, b); \
  }
TRACED(cmp1, uint8_t)
TRACED(cmp4, uint32_t)
TRACED(cmp8, uint64_t)
TRACED(const_cmp1, uint8_t)
TRACED(const_cmp4, uint32_t)
TRACED(const_cmp8, uint64_t)

void __real___sanitizer_cov_trace_switch(uint64_t value, uint64_t *cases);
void __wrap___sanitizer_cov_trace_switch(uint64_t value, uint64_t *cases) {
  if (!has_raw_picks) return;
  /* The cases come after their number and their width. */
  for (uint64_t at = 2; GF_EXPLORE && at < 2 + cases[0]; at++) {
    note_operands(cases + at, value, cases[at]);
  }
  if (!GF_EXPLORE) __real___sanitizer_cov_trace_switch(value, cases);
}
