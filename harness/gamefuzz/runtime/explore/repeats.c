#include "repeats.h"

/* A signature that loses its place to another is only treated as new again. */
enum { PLACES = 509 };

static struct Repeat {
  uint64_t signature, count;
} repeats[PLACES];

void repeats_note_known(uint64_t signature) {
  struct Repeat *repeat = &repeats[signature % PLACES];
  if (signature && repeat->signature != signature) *repeat = (struct Repeat){signature, 0};
}

bool repeats_need_every_check(uint64_t signature) {
  struct Repeat *repeat = &repeats[signature % PLACES];
  if (!signature || repeat->signature != signature) return true;
  return __builtin_popcountll(++repeat->count) == 1;
}
