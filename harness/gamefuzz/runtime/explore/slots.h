/* The values of the state that was read last, and what is known of how each slot behaves. */
#ifndef GAMEFUZZ_SLOTS_H_
#define GAMEFUZZ_SLOTS_H_

#include "explore.h"
#include "random.h"

struct Change {
  int slot;
  int64_t before;
};

/* How often a move has raised the slot, lowered it, or given it a huge value. */
struct Habits {
  int64_t rises, falls, leaps;
  bool is_number; /* It has been neither 0 nor 1. */
};

extern struct Slots {
  int count; /* The most that any state has had. */
  int64_t *values;
  uint64_t hash;
  int changed; /* Since the state that was read before, which may be of another game. */
  struct Change changes[GF_MOST_SLOTS];
  int64_t moves; /* Those from which the habits were learnt. */
  struct Habits habits[GF_MOST_SLOTS];
} slots;

/* Reads a state. `follows` says that one move has led to it from the last one read. */
void slots_read(const struct GfState *state, bool follows);

/* A state's hash is the sum of these. */
static inline uint64_t slot_hash(int slot, int64_t value) {
  const uint64_t kOddMixer = UINT64_C(0xd6e8feb86659fd93);
  return value ? random_mix((slot + 1) * kOddMixer + value) : 0;
}

/* Whether every move takes the slot the same way, so that it only counts moves. */
bool slot_is_clock(int slot);

/* Whether it is often given huge values, as the state of a random generator is. */
bool slot_is_noise(int slot);

/* Whether every move that changes it takes it the same way. */
bool slot_is_monotonic(int slot);

/* Whether it is noise, or else much like a clock, as fuel is. */
bool slot_is_restless(int slot);

/* Draws slots that are neither clocks nor noise, and returns how many: `count`, or 0 if there is
 * none. A slot that often changes is likelier, but less than in proportion. */
int slots_draw(int *drawn, int count);

#endif
