#include "extremes.h"

#include "move_decoder.h"

/* Starting a game costs about as much as this many attempts. */
enum { START_COST = 16 };

static uint32_t visits[STATE_COUNTERS]; /* By all games so far. */

static struct Extreme {
  int64_t value;
  int counter;
  struct Landmark where;
} extremes[2 * GAUGE_SLOTS];
static int extreme_count;

void extremes_note(int slot, int64_t value, int counter) {
  bool is_new = !visits[counter]++;
  if (is_new) move_log_mark_frontier();
  for (int side = 0; side < 2; side++) {
    struct Extreme *extreme = &extremes[2 * slot + side];
    bool beyond =
        !extreme->where.attempts || (side ? value > extreme->value : value < extreme->value);
    /* An extreme that is reached sooner leaves more of the game in which to pass it. */
    bool sooner = value == extreme->value && move_log.attempts + 1 < extreme->where.attempts;
    if (!(is_new && beyond) && !sooner) continue;
    struct Landmark here = {move_log.hash, move_log_mark_frontier()};
    if (here.attempts) *extreme = (struct Extreme){value, counter, here};
    if (extreme_count < 2 * slot + 2) extreme_count = 2 * slot + 2;
  }
}

/* About how many moves have been spent on getting to this extreme. */
static uint64_t effort(const struct Extreme *extreme) {
  return (uint64_t)visits[extreme->counter] * (extreme->where.attempts + START_COST);
}

struct Landmark extremes_rarest(void) {
  const struct Extreme *rarest = NULL;
  for (const struct Extreme *each = extremes; each < extremes + extreme_count; each++) {
    if (each->where.attempts && (!rarest || effort(each) < effort(rarest))) rarest = each;
  }
  if (!rarest) return (struct Landmark){0, 0};
  visits[rarest->counter]++; /* So that the turn passes on, even if no game gets there again. */
  return rarest->where;
}
