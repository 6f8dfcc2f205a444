/* The random draws behind a fresh move, under the names by which integers.c calls them. */
#include "attempt.h"
#include "driver.h"
#include "random.h"
#include "tracer.h"

uint64_t draw_state;

int64_t gf_pick_raw(void) { return random_next(&draw_state); }

uint64_t attempt_pick(uint64_t last) {
  return last == UINT64_MAX ? (uint64_t)gf_pick_raw() : (uint64_t)gf_pick_raw() % (last + 1);
}

int64_t gf_pick(int64_t low, int64_t high) {
  return (uint64_t)low + attempt_pick((uint64_t)high - (uint64_t)low);
}

uint64_t attempt_sample(uint64_t last) { return attempt_pick(last); }
void attempt_is_open_ended(void) {}
