/* A RuleBook game as a search of states sees it. A state is the game's frame, on the heap.
 *
 * The build defines FRAME as the name of the frame's type, which rlc spells into the names of the
 * driver's functions, and COPIES as whether all that the frame points to is known.
 */
#include <stdlib.h>
#include <string.h>

#include "copying.h"
#include "explore.h"
#include "progress.h"
#include "reading.h"
#include "record.h"
#include "values.h"

#define JOINED(first, second) first##second
#define OF_FRAME(name, frame) JOINED(rl_gf_##name, frame)
#define driver_start OF_FRAME(start__r_, FRAME)
#define driver_try OF_FRAME(try__, FRAME)
#define driver_check OF_FRAME(check__, FRAME)
#define driver_leave OF_FRAME(leave__, FRAME)
#define driver_drop OF_FRAME(drop__, FRAME)

void driver_start(int64_t *frame), driver_try(int64_t *frame);
void driver_leave(int64_t *frame), driver_drop(int64_t *frame);
__attribute__((weak)) void driver_check(int64_t *frame);
void rl_gf_attempt__r_bool(bool *more);

struct GfState {
  struct Progress progress;
  int64_t frame[];
};

static size_t state_bytes(void) { return sizeof(struct GfState) + gf_frame_layout->size; }

struct GfState *gf_state_new(void) {
  /* If a game fails as it starts, its memory serves the next. */
  static struct GfState *starting;
  if (!starting) starting = allocated(malloc(state_bytes()));
  struct GfState *state = starting;
  driver_start(state->frame);
  progress_start(&state->progress, state->frame);
  if (driver_check) driver_check(state->frame);
  starting = NULL;
  return state;
}

/* RL's own assignment would not do: a class may define it, and a Dict's shares the entries. */
struct GfState *gf_state_copy(const struct GfState *state) {
  if (!COPIES) return NULL;
  struct GfState *copy = memcpy(allocated(malloc(state_bytes())), state, state_bytes());
  if (gf_frame_layout->has_heap) copying_detach(copy->frame);
  return copy;
}

void gf_state_resume(struct GfState *state, int64_t moves) {
  progress_resume(&state->progress, state->frame, moves);
}

bool gf_state_is_over(const struct GfState *state) { return *state->frame == RESUME_POINT_DONE; }

bool gf_state_move(struct GfState *state) {
  for (int64_t before = gf_record->moves; gf_record->moves == before;) {
    bool more;
    rl_gf_attempt__r_bool(&more);
    if (!more) return false;
    driver_try(state->frame);
    if (driver_check) driver_check(state->frame);
  }
  return true;
}

void gf_state_leave(struct GfState *state) { driver_leave(state->frame); }

void gf_state_free(struct GfState *state) {
  driver_drop(state->frame);
  free(state);
}

size_t gf_state_size(const struct GfState *state) {
  return state_bytes() + BLOCK_OVERHEAD_BYTES + copying_heap_bytes(state->frame);
}

size_t gf_state_read(const struct GfState *state, int64_t *values) {
  return reading_of(state->frame, values);
}
