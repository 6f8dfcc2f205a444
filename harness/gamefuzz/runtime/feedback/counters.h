/* The 8-bit counters of the edges of the game and its driver. */
#ifndef GAMEFUZZ_COUNTERS_H_
#define GAMEFUZZ_COUNTERS_H_

#include <emmintrin.h>
#include <stddef.h>
#include <stdint.h>

enum { LANES = sizeof(__m128i) };

/* The linker defines these for the section. */
__attribute__((weak)) extern uint8_t __start___sancov_cntrs[], __stop___sancov_cntrs[];

static inline size_t counter_count(void) { return __stop___sancov_cntrs - __start___sancov_cntrs; }

#endif
