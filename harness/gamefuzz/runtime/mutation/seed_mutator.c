/* The mutator of random play. It replaces each input with a fresh seed. */
#include "dice.h"

enum { SEED_BYTES = 8 };

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
  if (room < HEADER_BYTES) return LLVMFuzzerMutate(data, size, room);
  dice = random_mix(dice ^ seed);
  write_header(data, USUAL_LEVEL);
  return HEADER_BYTES + write_random(data + HEADER_BYTES, smaller(SEED_BYTES, room - HEADER_BYTES));
}
