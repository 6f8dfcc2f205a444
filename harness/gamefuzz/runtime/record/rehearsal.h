/* A rehearsal is play by the search in explore/, outside any input of the engine's. Nothing that
 * goes wrong in one counts until the engine has played the same moves from the start. */
#ifndef GAMEFUZZ_REHEARSAL_H_
#define GAMEFUZZ_REHEARSAL_H_

#include <stdbool.h>
#include <stdint.h>

extern struct Rehearsal {
  bool is_on;
  bool catches_failures; /* Any failure that can be survived leaves the rehearsal, unrecorded. */
  bool has_warning;      /* A driver has given one that the record does not have. */
  uint64_t failure;      /* The signature of the last one caught, or 0 if it has none. */
} rehearsal;

static inline bool is_rehearsing(void) { return GF_EXPLORE && rehearsal.is_on; }

#endif
