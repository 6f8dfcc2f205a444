/* The random choices that the two built-in mutators share. */
#ifndef GAMEFUZZ_DICE_H_
#define GAMEFUZZ_DICE_H_

#include "move_decoder.h"
#include "random.h"

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

static uint64_t dice;

/* A value from 0 to `last`. */
static inline uint64_t roll(uint64_t last) { return random_up_to(&dice, last); }

/* True in all but one of this many calls. */
static inline bool all_but_one_in(uint64_t times) { return roll(times - 1); }

static inline bool coin(void) { return roll(1); }

/* Every level gets about the same share of the time, since each is half as likely as the last. */
static inline void write_header(uint8_t *data, unsigned lowest_level) {
  uint64_t nonce = random_next(&dice);
  memcpy(data, &nonce, HEADER_BYTES);
  data[0] = LEVEL_BYTE + lowest_level + random_level(&dice, HIGHEST_LEVEL - lowest_level);
}

static inline size_t write_random(uint8_t *data, size_t count) {
  for (size_t at = 0; at < count; at++) data[at] = roll(UINT8_MAX);
  return count;
}

static inline size_t smaller(size_t a, size_t b) { return a < b ? a : b; }

#endif
