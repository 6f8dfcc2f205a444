/* A driver that is its own game: each move is a byte, and some bytes call on the runtime. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "driver.h"
#include "gamefuzz.h"

enum Mode { CALLS = 1, SHALLOW_BUGS, DAMAGED_STACK };
enum { LAST_CHECK = 63, SAMPLED_CHECK = 1, ONE_IN = 8 };

static int *volatile nowhere;
static char text[1 << 16];

static int next_move(void) {
  if (!gf_attempt()) return -1;
  int move = gf_script_line() ? atoi(gf_script_line()) : gf_pick(0, 255);
  return gf_picked() && gf_verdict(true) ? move : -1;
}

static void call_runtime(void) {
  for (int move; (move = next_move()) >= 0;) {
    if (move == 'o') gf_in_other(true);
    if (move == 'd') gf_diverged("they differ");
    if (move == 's' && gf_sampled(ONE_IN)) gf_check_ran(SAMPLED_CHECK);
    if (move == 'c' && gf_check_enabled(0)) gf_check_ran(0);
    if (move == 'c' && gf_check_enabled(LAST_CHECK)) gf_check_ran(LAST_CHECK);
    if (move >= '0' && move <= '9') gf_warn((char[]){'w', move, 0});
    if (move == 'l') memset(text, 'x', sizeof text - 1);
    if (move == 't') strcpy(text, "two\nlines");
  }
  if (gf_wants_state()) gf_show_state(text);
}

__attribute__((noinline)) static int descend(volatile int *outer) {
  volatile int inner = *outer + 1;
  return inner ? descend(&inner) + inner : 0;
}

/* Only one first move in eight gets to the last bug, and the empty input is not among them. */
static void meet_shallow_bugs(void) {
  int move = next_move();
  if (move < 0) gf_dead_end("no move");
  snprintf(text, sizeof text, "game.c:%d: bad move %d", move % 8, move);
  if (move % 8 < 2) gf_failed_assertion(text);
  if (move % 8 == 2) *nowhere = 1;
  if (move % 8 == 3) abort();
  if (move % 8 == 4) gf_broken_invariant("undo: wrong");
  if (move % 8 == 5) gf_diverged("they differ");
  if (move % 8 == 6) descend(&move);
  if (next_move() % 16 == 7) gf_failed_assertion("the deep bug");
}

__attribute__((noinline)) static void damage_stack(void) {
  void *volatile *frame = __builtin_frame_address(0);
  frame[0] = frame[1] = (void *)8;
  gf_failed_assertion("after the damage");
}

void gf_play(void) {
  if (bug_depth() == CALLS) call_runtime();
  if (bug_depth() == SHALLOW_BUGS) meet_shallow_bugs();
  if (bug_depth() == DAMAGED_STACK) damage_stack();
}
