/* The inputs of random play, each of which is only a seed. */
#include "seed_mutator.h"

#include "dice.h"

void write_numbered_input(uint8_t data[SEED_INPUT_BYTES], uint64_t number) {
  dice = number;
  write_header(data, USUAL_LEVEL);
  memcpy(data + HEADER_BYTES, &number, sizeof number);
}

/* For when an engine supplies the inputs. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
  if (room < HEADER_BYTES) return LLVMFuzzerMutate(data, size, room);
  dice = random_mix(dice ^ seed);
  write_header(data, USUAL_LEVEL);
  size_t seed_bytes = smaller(SEED_INPUT_BYTES, room) - HEADER_BYTES;
  return HEADER_BYTES + write_random(data + HEADER_BYTES, seed_bytes);
}
