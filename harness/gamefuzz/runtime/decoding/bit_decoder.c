/* The decoder of the thesis, which gives each pick as few bits as it needs. */
#include "bits.h"
#include "gamefuzz_decoder.h"

static struct Bits bits;

void decoder_open(const uint8_t *data, size_t size) { bits = (struct Bits){data, size, 0}; }
bool decoder_pick(uint64_t last, uint64_t *value) { return bits_pick(&bits, last, value); }
bool decoder_raw(uint64_t *value) { return bits_raw(&bits, value); }
size_t decoder_position(void) { return bits.position; }
