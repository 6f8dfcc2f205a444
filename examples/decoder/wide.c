/* A decoder that gives each pick whole bytes, so that a changed byte changes only one pick. */
#include "gamefuzz_decoder.h"

static const uint8_t *bytes;
static size_t size, used;

void decoder_open(const uint8_t *data, size_t data_size) {
  bytes = data;
  size = data_size;
  used = 0;
}

bool decoder_pick(uint64_t last, uint64_t *value) {
  uint64_t read = 0;
  for (uint64_t rest = last; rest; rest >>= 8) {
    if (used == size) return false;
    read = read << 8 | bytes[used++];
  }
  *value = last == UINT64_MAX ? read : read % (last + 1);
  return true;
}

bool decoder_raw(uint64_t *value) { return decoder_pick(UINT64_MAX, value); }

size_t decoder_position(void) { return 8 * used; }
