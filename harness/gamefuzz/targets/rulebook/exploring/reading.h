/* Reads a frame as the slots of explore.h.
 *
 * The first slots hold, in the frame's order, each Int, Float, Byte and Bool, each container's
 * length and each alternative's number of option. An element or an option gets its slots when it is
 * first met, and keeps them. All that does not fit is hashed into one more slot.
 */
#ifndef GAMEFUZZ_READING_H_
#define GAMEFUZZ_READING_H_

#include <stddef.h>
#include <stdint.h>

/* Returns how many values it has written. */
size_t reading_of(const int64_t *frame, int64_t *values);

#endif
