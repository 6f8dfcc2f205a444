/* The bit reader of the thesis's published programs, for the `chunked_reader` difference.
 *
 * A pick takes what it can from each byte, low bits first, and its earlier chunks are the more
 * significant. With the input B4 01:
 *
 *   a pick among 4 takes 2 bits: 0       a pick among 1 takes none: 0
 *   a pick among 3 takes 2 bits: 1       a pick among 20 takes 1011 and then 1: 23 modulo 20, so 3
 *
 * A last chunk that is a whole byte is not consumed, so the next pick reads that byte again.
 */
#ifndef GAMEFUZZ_CHUNKS_H_
#define GAMEFUZZ_CHUNKS_H_

#include "bits.h"

struct Chunks {
  const uint8_t *bytes;
  size_t size;
  size_t byte;   /* It moves on only when a pick needs more than this byte has left. */
  unsigned used; /* The bits taken from that byte: 0 to 8. */
};

/* A value from 0 to `last`. False if the input runs out, even for a pick of no bits. */
static inline bool chunks_pick(struct Chunks *chunks, uint64_t last, uint64_t *picked) {
  uint64_t value = 0;
  for (unsigned wanted = bits_needed(last); chunks->byte < chunks->size;) {
    unsigned left = 8 - chunks->used, width = wanted < left ? wanted : left;
    value = value << width | (chunks->bytes[chunks->byte] >> chunks->used & ((1u << width) - 1));
    wanted -= width;
    if (!wanted) {
      if (width < 8) chunks->used += width;
      *picked = value > last ? value - last - 1 : value;
      return true;
    }
    chunks->byte++;
    chunks->used = 0;
  }
  return false;
}

#endif
