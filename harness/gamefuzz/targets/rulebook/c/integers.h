/* How an integer argument is picked from the values that its bounds allow. */
#ifndef GAMEFUZZ_INTEGERS_H_
#define GAMEFUZZ_INTEGERS_H_

#include "ranges.h"

/* An exact variant draws evenly from fewer values than this, and samples any more. */
enum { WIDE_RANGE = 1 << 16 };

extern const struct Ranges kAnyInteger;

/* `allowed` must not be empty. */
int64_t pick_within(const struct Ranges *allowed);

#endif
