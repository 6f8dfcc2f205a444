// Two planted bugs, and a failure that leaks a megabyte each time that its game is left.
#include <vector>

#include "driver.h"
#include "gamefuzz.h"

enum { kLeakedBytes = 1 << 20 };

static char *volatile sink;

void gf_play() {
  if (!gf_attempt()) return;
  const int64_t move = gf_pick(0, 3);
  if (!gf_picked() || !gf_verdict(true)) return;
  if (move == 0) planted_bug();
  if (move == 1) planted_bug(1);
  std::vector<char> held(kLeakedBytes, 1);
  sink = held.data();
  if (move == 2) gf_failed_assertion("game.cc:1: two");
}
