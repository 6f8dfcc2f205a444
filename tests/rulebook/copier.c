/* Plays random games through explore.h, and prints the slots of each state on a line.
 *
 * With `copies`, each move is made in a fresh copy. The state that it was made from is first played
 * on and freed, so that whatever the two share is spoilt.
 */
#include <inttypes.h>
#include <sanitizer/allocator_interface.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "attempt.h"
#include "explore.h"
#include "record.h"
#include "seed_mutator.h"

/* After the first game, only the tables of new slots stay allocated, and what the game leaks. */
enum { MOST_KEPT_BYTES = 2048 };

static void seed_moves(uint64_t seed) {
  static uint8_t input[SEED_INPUT_BYTES];
  write_numbered_input(input, seed);
  attempts_start(input, sizeof input);
}

static void print_slots(const struct GfState *state) {
  static int64_t values[GF_MOST_SLOTS];
  memset(values, 0x55, sizeof values);
  size_t count = gf_state_read(state, values);
  for (size_t slot = 0; slot < count; slot++) printf("%" PRId64 " ", values[slot]);
  printf("\n");
}

static struct GfState *replaced(struct GfState *state, int64_t moves) {
  size_t before = __sanitizer_get_current_allocated_bytes();
  struct GfState *copy = gf_state_copy(state);
  if (!copy) puts("no copy"), exit(EXIT_SUCCESS);
  if (__sanitizer_get_current_allocated_bytes() - before > gf_state_size(copy)) puts("too large");
  seed_moves(~moves);
  for (int extra = 0; extra < 3 && !gf_state_is_over(state); extra++) gf_state_move(state);
  gf_state_free(state);
  gf_state_resume(copy, moves);
  return copy;
}

int main(int argc, char **argv) {
  if (argc != 4) return EXIT_FAILURE;
  int games = atoi(argv[2]), most_moves = atoi(argv[3]);
  setvbuf(stdout, NULL, _IOLBF, 0);
  record_open();
  for (int game = 0; game < games; game++) {
    size_t before = __sanitizer_get_current_allocated_bytes();
    struct GfState *state = gf_state_new();
    for (int64_t moves = 0; moves < most_moves && !gf_state_is_over(state); moves++) {
      if (!strcmp(argv[1], "copies")) state = replaced(state, moves);
      print_slots(state);
      seed_moves(game * most_moves + moves);
      if (!gf_state_move(state)) break;
    }
    gf_state_leave(state);
    gf_state_free(state);
    if (game && __sanitizer_get_current_allocated_bytes() > before + MOST_KEPT_BYTES) puts("leak");
  }
  return EXIT_SUCCESS;
}
