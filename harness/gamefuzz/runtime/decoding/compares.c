/* The linker sends the game's compare tracing through here. Tracing takes much of a move's time,
 * and its only use is to place a value in raw bytes. So it stays off until a game picks some. */
#include <string.h>
#include <sys/mman.h>

#include "bias.h"
#include "move_decoder.h"

enum { PAGE_BYTES = 4096, CALL_BYTES = 5, CALL_OPCODE = 0xe8, CALLS_AN_ERASURE = 4099 };

/* Defined by a driver that knows. Its game's calls of the tracer can then be erased. */
__attribute__((weak)) extern const bool gf_never_picks_raw;

/* Overwrites the call of `tracer` that returns to `next`, if the system lets code be written. */
__attribute__((noinline)) static void erase_call(uint8_t *next, uintptr_t tracer) {
  static const uint8_t kNoOperation[CALL_BYTES] = {0x0f, 0x1f, 0x44, 0x00, 0x00};
  static bool is_refused;
  if (is_refused || !&gf_never_picks_raw || !gf_never_picks_raw) return;
  uint8_t *call = next - CALL_BYTES, *page = call - (uintptr_t)call % PAGE_BYTES;
  int32_t distance;
  memcpy(&distance, call + 1, sizeof distance);
  /* After a tail call, the return address follows a call of something else. */
  if (*call != CALL_OPCODE || (uintptr_t)next + distance != tracer) return;
  if ((is_refused = mprotect(page, next - page, PROT_READ | PROT_WRITE | PROT_EXEC))) return;
  memcpy(call, kNoOperation, CALL_BYTES);
  mprotect(page, next - page, PROT_READ | PROT_EXEC);
}

/* Even calls that return at once halve a game's speed. One in many is erased, so the frequent ones
 * soon go, and a short trial pays for few. */
static void pass_over(void *next, uintptr_t tracer) {
  static int calls;
  if (calls--) return;
  calls = CALLS_AN_ERASURE;
  erase_call(next, tracer);
}

#define PASS_OVER(name) \
  pass_over(__builtin_return_address(0), (uintptr_t)__wrap___sanitizer_cov_trace_##name)

/* A search of states keeps the operands for itself. */
static void note_operands(const void *place, uint64_t a, uint64_t b) {
  if (!GF_EXPLORE) return;
  bias_note_operand(2 * (uintptr_t)place, a);
  bias_note_operand(2 * (uintptr_t)place + 1, b);
}

#define TRACED(name, type)                                      \
  void __real___sanitizer_cov_trace_##name(type a, type b);     \
  void __wrap___sanitizer_cov_trace_##name(type a, type b) {    \
    if (!has_raw_picks) {                                       \
      PASS_OVER(name);                                          \
      return;                                                   \
    }                                                           \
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
  if (!has_raw_picks) {
    PASS_OVER(switch);
    return;
  }
  /* The cases come after their number and their width. */
  for (uint64_t at = 2; GF_EXPLORE && at < 2 + cases[0]; at++) {
    note_operands(cases + at, value, cases[at]);
  }
  if (!GF_EXPLORE) __real___sanitizer_cov_trace_switch(value, cases);
}
