/* The decoder of the thesis's published programs, for the `chunked_reader` difference.
 *
 * A pick takes what it can from each byte, low bits first, and its earlier chunks are the more
 * significant. With the input B4 01:
 *
 *   a pick among 4 takes 2 bits: 0       a pick among 1 takes none: 0
 *   a pick among 3 takes 2 bits: 1       a pick among 20 takes 1011 and then 1: 23 modulo 20, so 3
 *
 * A last chunk that is a whole byte is not consumed, so the next pick reads that byte again.
 */
#include "bits.h"
#include "gamefuzz_decoder.h"

static struct Chunks {
  const uint8_t *bytes;
  size_t size;
  size_t byte;   /* It moves on only when a pick needs more than this byte has left. */
  unsigned used; /* The bits taken from that byte: 0 to 8. */
} chunks;

void decoder_open(const uint8_t *data, size_t size) { chunks = (struct Chunks){data, size, 0, 0}; }

/* Once the input has run out, even a pick of no bits fails. */
bool decoder_pick(uint64_t last, uint64_t *picked) {
  uint64_t value = 0;
  for (unsigned wanted = bits_needed(last); chunks.byte < chunks.size;) {
    unsigned left = 8 - chunks.used, width = wanted < left ? wanted : left;
    value = value << width | (chunks.bytes[chunks.byte] >> chunks.used & ((1u << width) - 1));
    wanted -= width;
    if (!wanted) {
      if (width < 8) chunks.used += width;
      *picked = value > last ? value - last - 1 : value;
      return true;
    }
    chunks.byte++;
    chunks.used = 0;
  }
  return false;
}

bool decoder_raw(uint64_t *value) { return decoder_pick(UINT64_MAX, value); }
size_t decoder_position(void) { return 8 * chunks.byte + chunks.used; }

/* A byte whose bits are all used still counts as unread until the next pick. */
size_t chunks_bytes_read(void) { return chunks.byte; }
