/* How an integer argument is picked from the values that its bounds allow. */
#ifndef GAMEFUZZ_INTEGERS_H_
#define GAMEFUZZ_INTEGERS_H_

#include "ranges.h"

extern const struct Ranges kAnyInteger;

/* `allowed` must not be empty. */
int64_t pick_within(const struct Ranges *allowed);

#endif
