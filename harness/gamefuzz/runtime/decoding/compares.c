/* The linker sends the game's compare tracing through here. Tracing takes much of a move's time,
 * and its only use is to place a value in raw bytes. So it stays off until a game picks some. */
#include "move_decoder.h"

#define TRACED(name, type)                                        \
  void __real___sanitizer_cov_trace_##name(type a, type b);       \
  void __wrap___sanitizer_cov_trace_##name(type a, type b) {      \
    if (has_raw_picks) __real___sanitizer_cov_trace_##name(a, b); \
  }
TRACED(cmp1, uint8_t)
TRACED(cmp4, uint32_t)
TRACED(cmp8, uint64_t)
TRACED(const_cmp1, uint8_t)
TRACED(const_cmp4, uint32_t)
TRACED(const_cmp8, uint64_t)

void __real___sanitizer_cov_trace_switch(uint64_t value, uint64_t *cases);
void __wrap___sanitizer_cov_trace_switch(uint64_t value, uint64_t *cases) {
  if (has_raw_picks) __real___sanitizer_cov_trace_switch(value, cases);
}
