/* The decoder that docs/variants.md describes, written again one bit at a time. */
#include "gamefuzz_decoder.h"

static const uint8_t *bytes;
static size_t bit_count, position;

static bool read_bits(unsigned width, uint64_t *value) {
  if (position + width > bit_count) return false;
  *value = 0;
  for (unsigned bit = 0; bit < width; bit++, position++) {
    *value |= (uint64_t)(bytes[position / 8] >> position % 8 & 1) << bit;
  }
  return true;
}

void decoder_open(const uint8_t *data, size_t size) {
  bytes = data;
  bit_count = 8 * size;
  position = 0;
}

bool decoder_pick(uint64_t last, uint64_t *value) {
  unsigned width = 0;
  while (width < 64 && last >> width) width++;
  if (!read_bits(width, value)) return false;
  if (last != UINT64_MAX) *value %= last + 1;
  return true;
}

bool decoder_raw(uint64_t *value) {
  position = (position + 7) / 8 * 8;
  return read_bits(64, value);
}

size_t decoder_position(void) { return position; }
