/* A game of digits with a live defect, and with -DEDITED also a real bug. bug_depth() chooses the
 * defect, as `Live` in test_ground_truth.py does. */
#include <stdio.h>
#include <stdlib.h>

#include "driver.h"
#include "gamefuzz.h"

enum { SAME_PLACE = 1, HANG, EXIT, WITHOUT_BUG, ONLY_AFTER_OTHER_GAMES };
enum { MOVES = 3, BUG = 777 };

__attribute__((noinline)) static void require(bool holds) {
  if (!holds) gf_failed_assertion("game.c:1: the number is wrong");
}

static bool take_digit(int *number) {
  if (!gf_attempt()) return false;
  const char *line = gf_script_line();
  int digit = line ? atoi(line) : gf_pick(0, 9);
  if (!line && !gf_picked()) return false;
  if (gf_tracing()) gf_describe((char[]){'0' + digit, 0});
  *number = 10 * *number + digit;
  return gf_verdict(true);
}

void gf_play(void) {
  static volatile int games;
  int number = 0;
  games++;
  for (int move = 0; move < MOVES; move++) {
    if (!take_digit(&number)) return;
  }
  int64_t live = bug_depth();
  /* Volatile, so that the defect and the bug keep one call of `require`. */
  volatile bool is_right = !(live == SAME_PLACE && number / 10 == 70);
  if (number < 100 && (live == SAME_PLACE || live == WITHOUT_BUG)) is_right = false;
#ifdef EDITED
  if (number >= 700) gf_bug_reached();
  if ((live == HANG || live == EXIT) && number >= 700 && number % 10 == 7) is_right = false;
  if (number == BUG && live != WITHOUT_BUG && live != ONLY_AFTER_OTHER_GAMES) is_right = false;
  if (live == ONLY_AFTER_OTHER_GAMES && number >= 700 && games > 3) is_right = false;
#endif
  while (live == HANG && number % 100 == 0) games++;
  if (live == EXIT && number % 100 == 0) exit(EXIT_FAILURE);
  require(is_right);
}
