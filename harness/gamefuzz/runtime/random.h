/* Seeded random numbers: Steele, Lea and Flood's SplitMix64. */
#ifndef GAMEFUZZ_RANDOM_H_
#define GAMEFUZZ_RANDOM_H_

#include <stddef.h>
#include <stdint.h>
#include <string.h>

static inline uint64_t random_mix(uint64_t value) {
  value = (value ^ value >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
  value = (value ^ value >> 27) * UINT64_C(0x94d049bb133111eb);
  return value ^ value >> 31;
}

static inline uint64_t random_next(uint64_t *state) {
  return random_mix(*state += UINT64_C(0x9e3779b97f4a7c15));
}

/* From 0 to `last`. */
static inline uint64_t random_up_to(uint64_t *state, uint64_t last) {
  return (unsigned __int128)random_next(state) * ((unsigned __int128)last + 1) >> 64;
}

/* 0 half of the time, 1 a quarter of the time, and so on up to `most`. */
static inline unsigned random_level(uint64_t *state, unsigned most) {
  return __builtin_ctzll(random_next(state) | UINT64_C(1) << most);
}

static inline uint64_t hash_bytes(const uint8_t *data, size_t size) {
  uint64_t hash = size + 1;
  uint64_t word;
  for (; size >= sizeof word; data += sizeof word, size -= sizeof word) {
    memcpy(&word, data, sizeof word);
    hash = random_mix(hash ^ word) + 1;
  }
  if (!size) return hash;
  for (word = 0; size--;) word = word << 8 | data[size];
  return random_mix(hash ^ word) + 1;
}

#endif
