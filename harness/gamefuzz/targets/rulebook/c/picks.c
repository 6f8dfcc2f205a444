/* The `ext fun` by which a driver picks arguments, or reads them from a script. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "attempt.h"
#include "driver.h"
#include "hints.h"
#include "integers.h"
#include "ranges.h"
#include "rulebook.h"
#include "solving.h"

/* The values that the last pick within bounds was drawn from. */
static struct Ranges bounded;

static int64_t picked(int64_t value) {
  if (gf_tracing()) move_write(" ", value);
  return value;
}

static int64_t scripted(void) {
  char *rest;
  int64_t value = strtoll(rl_move.script, &rest, 10);
  rl_move.script = rest;
  return picked(value);
}

/* Bounds. */

void rl_gf_bounds_(void) { ranges_reset(); }

void rl_gf_path__r_bool(bool *open) {
  ranges_start_path();
  solving_start_path();
  *open = attempt_is_open();
}

/* Picks. */

void rl_gf_pick__int64_t_int64_t_r_int64_t(int64_t *value, int64_t *low, int64_t *high) {
  *value = rl_move.script ? scripted() : picked(gf_pick(*low, *high));
}

void rl_gf_pick_int__r_int64_t(int64_t *value) {
  *value = rl_move.script ? scripted() : picked(pick_within(&kAnyInteger));
}

/* `otherwise` is a value of the argument's type, for when the bounds allow none. */
OUTLINED static void pick_bounded(int64_t *value, int64_t otherwise) {
  if (rl_move.script) {
    *value = scripted();
    return;
  }
  if (!bounded.count) attempt_fail();
  *value = picked(bounded.count ? pick_within(&bounded) : otherwise);
}

void rl_gf_pick_bounded__int64_t_r_int64_t(int64_t *value, int64_t *slot) {
  ranges_allowed(*slot, (struct Range){INT64_MIN, INT64_MAX}, &bounded);
  pick_bounded(value, INT64_MIN);
}

void rl_gf_pick_bounded_in__int64_t_int64_t_int64_t_r_int64_t(int64_t *value, int64_t *slot,
                                                              int64_t *low, int64_t *high) {
  ranges_allowed(*slot, (struct Range){*low, *high}, &bounded);
  pick_bounded(value, *low);
}

/* A direct driver gives simple bounds with the pick itself. It draws what those above would. */

INLINED static void pick_between(int64_t *value, struct Range range, int64_t otherwise) {
  bounded.count = range.low <= range.high;
  bounded.at[0] = range;
  bool is_narrow = range.low <= range.high && last_of(range) < WIDE_RANGE;
  if (!is_narrow || !attempt_is_plain()) return pick_bounded(value, otherwise);
  *value = range.low + attempt_pick_plainly(last_of(range));
}

void rl_gf_pick_between__int64_t_int64_t_r_int64_t(int64_t *value, int64_t *low, int64_t *high) {
  pick_between(value, (struct Range){*low, *high}, *low);
}

#define PICK_RELATED(name, relation)                                                           \
  void rl_gf_pick_##name##__int64_t_int64_t_int64_t_r_int64_t(int64_t *value, int64_t *low,    \
                                                              int64_t *high, int64_t *bound) { \
    struct Range related[2] = {{INT64_MAX, INT64_MIN}};                                        \
    ranges_related(relation, *bound, related);                                                 \
    pick_between(value, overlap((struct Range){*low, *high}, *related), *low);                 \
  }
PICK_RELATED(below, LESS)
PICK_RELATED(at_most, LESS_EQUAL)
PICK_RELATED(above, GREATER)
PICK_RELATED(at_least, GREATER_EQUAL)
PICK_RELATED(exactly, EQUAL)

void rl_gf_pick_other_than__int64_t_int64_t_int64_t_r_int64_t(int64_t *value, int64_t *low,
                                                              int64_t *high, int64_t *bound) {
  struct Range range = {*low, *high};
  int64_t hole = *bound;
  if (hole < range.low || hole > range.high) return pick_between(value, range, range.low);
  /* Where the hole lies is a matter of chance, so a branch on it would often be mispredicted. */
  int below = hole > range.low;
  bounded.at[0] = (struct Range){range.low, (uint64_t)hole - 1};
  bounded.at[below] = (struct Range){(uint64_t)hole + 1, range.high};
  bounded.count = below + (hole < range.high);
  uint64_t last = last_of(range) - 1;
  if (last >= WIDE_RANGE || !attempt_is_plain()) return pick_bounded(value, range.low);
  int64_t drawn = range.low + attempt_pick_plainly(last);
  *value = drawn + (drawn >= hole);
}

/* Replaces a rejected move's last value, which was picked within bounds, by one not yet tried. */
void rl_gf_repick__int64_t_r_bool(bool *has_another, int64_t *value) {
  uint64_t index;
  bool is_picked = *has_another = attempt_repick(&index);
  if (is_picked) *value = ranges_nth(&bounded, index);
}

/* Mostly short, and never over `most` or 255. */
void rl_gf_pick_length__int64_t_r_int64_t(int64_t *length, int64_t *most) {
  enum { SHORT = 7, LONG = 255 };
  if (rl_move.script) {
    *length = scripted();
    return;
  }
  if (*most > LONG) attempt_is_open_ended();
  int64_t limit = *most > SHORT && gf_pick(0, 3) == 3 ? LONG : SHORT;
  *length = picked(gf_pick(0, limit < *most ? limit : *most));
}

/* A printable character, since an RL string ends at a zero. */
void rl_gf_pick_character__r_int64_t(int64_t *character) {
  *character = rl_move.script ? scripted() : picked(' ' + attempt_sample('~' - ' '));
}

/* Raw bits are nearly always huge or tiny, so three picks in four are of an everyday size. */
static double pick_finite(void) {
  switch (attempt_sample(3)) {
    case 0:
      return attempt_sample(256) / 256.0;
    case 1:
      return attempt_sample(255) / 2.0 - 64;
    case 2:
      return attempt_sample((1 << 20) - 1) / 64.0 - 8192;
    default: {
      int64_t bits = gf_pick_raw();
      double value;
      memcpy(&value, &bits, sizeof value);
      return isfinite(value) ? value : 0;
    }
  }
}

/* Written down as its bits, which lose nothing. */
void rl_gf_pick_float__r_double(double *value) {
  int64_t bits;
  if (rl_move.script) {
    bits = scripted();
    memcpy(value, &bits, sizeof bits);
  } else {
    *value = pick_finite();
    memcpy(&bits, value, sizeof bits);
    picked(bits);
  }
}
