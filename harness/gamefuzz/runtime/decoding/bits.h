/* The bit reader: the one way in which input bytes become picks.
 *
 * Bits are read from each byte least significant first, and the first bit read is the least
 * significant of the value. With the input B4 01:
 *
 *   a pick among 4 takes 2 bits: 0       a pick among 1 takes none: 0
 *   a pick among 3 takes 2 bits: 1       a pick among 20 takes 5 bits: 27 modulo 20, so 7
 */
#ifndef GAMEFUZZ_BITS_H_
#define GAMEFUZZ_BITS_H_

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

struct Bits {
  const uint8_t *bytes;
  size_t size;
  size_t position; /* In bits. */
};

static inline unsigned bits_needed(uint64_t last) { return last ? 64 - __builtin_clzll(last) : 0; }

/* A value from 0 to `last`. False if too few bits are left. */
static inline bool bits_pick(struct Bits *bits, uint64_t last, uint64_t *picked) {
  unsigned width = bits_needed(last);
  if (bits->position + width > bits->size * 8) return false;
  uint64_t value = 0;
  for (unsigned taken = 0; taken < width;) {
    unsigned offset = (bits->position + taken) % 8;
    value |= (uint64_t)(bits->bytes[(bits->position + taken) / 8] >> offset) << taken;
    taken += 8 - offset;
  }
  if (width < 64) value &= (UINT64_C(1) << width) - 1;
  bits->position += width;
  /* `value` is less than twice the number of choices, so this is the modulo. */
  *picked = value > last ? value - last - 1 : value;
  return true;
}

/* The next eight whole bytes, as they are, so that the engine's compare tracing can set them. */
static inline bool bits_raw(struct Bits *bits, uint64_t *picked) {
  size_t start = (bits->position + 7) / 8;
  if (start + sizeof *picked > bits->size) return false;
  memcpy(picked, bits->bytes + start, sizeof *picked);
  bits->position = (start + sizeof *picked) * 8;
  return true;
}

#endif
