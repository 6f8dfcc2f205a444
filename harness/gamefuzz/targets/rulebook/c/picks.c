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

/* The values that the last pick within bounds was drawn from. A direct pick need not list them. */
static struct {
  bool is_listed;
  struct Holed {
    int64_t low;
    uint64_t before_hole; /* How many values come before one that is left out. */
  } direct;
  struct Ranges list;
} drawn_from;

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

/* `otherwise` is a value of the argument's type, for when the list is empty. */
static int64_t pick_listed(int64_t otherwise) {
  if (rl_move.script) return scripted();
  drawn_from.is_listed = true;
  if (!drawn_from.list.count) attempt_fail();
  return picked(drawn_from.list.count ? pick_within(&drawn_from.list) : otherwise);
}

void rl_gf_pick_bounded__int64_t_r_int64_t(int64_t *value, int64_t *slot) {
  ranges_allowed(*slot, (struct Range){INT64_MIN, INT64_MAX}, &drawn_from.list);
  *value = pick_listed(INT64_MIN);
}

void rl_gf_pick_bounded_in__int64_t_int64_t_int64_t_r_int64_t(int64_t *value, int64_t *slot,
                                                              int64_t *low, int64_t *high) {
  ranges_allowed(*slot, (struct Range){*low, *high}, &drawn_from.list);
  *value = pick_listed(*low);
}

/* A direct driver gives simple bounds with the pick itself. It draws what those above would. */

OUTLINED static void pick_related(int64_t *value, int64_t low, int64_t high, int64_t bound,
                                  enum Relation relation) {
  struct Range related[2];
  drawn_from.list.count = 1;
  drawn_from.list.at[0] = (struct Range){low, high};
  ranges_intersect(&drawn_from.list, related, ranges_related(relation, bound, related));
  *value = pick_listed(low);
}

INLINED static int64_t nth_holed(struct Holed values, uint64_t index) {
  return values.low + index + (index >= values.before_hole);
}

INLINED static int64_t pick_holed(struct Holed values, uint64_t last) {
  drawn_from.is_listed = false;
  drawn_from.direct = values;
  return nth_holed(values, attempt_pick_plainly(last));
}

/* Returns false, and picks nothing, unless both the range and the attempt are of the usual kind. */
INLINED static bool picks_plainly(int64_t *value, struct Range range) {
  if (range.low > range.high || last_of(range) >= WIDE_RANGE || !attempt_is_plain()) return false;
  *value = pick_holed((struct Holed){range.low, UINT64_MAX}, last_of(range));
  return true;
}

void rl_gf_pick_between__int64_t_int64_t_r_int64_t(int64_t *value, int64_t *low, int64_t *high) {
  if (picks_plainly(value, (struct Range){*low, *high})) return;
  pick_related(value, *low, *high, *high, LESS_EQUAL);
}

#define PICK_RELATED(name, relation)                                                           \
  void rl_gf_pick_##name##__int64_t_int64_t_int64_t_r_int64_t(int64_t *value, int64_t *low,    \
                                                              int64_t *high, int64_t *bound) { \
    struct Range related[2];                                                                   \
    if (ranges_related(relation, *bound, related) &&                                           \
        picks_plainly(value, overlap((struct Range){*low, *high}, *related)))                  \
      return;                                                                                  \
    pick_related(value, *low, *high, *bound, relation);                                        \
  }
PICK_RELATED(below, LESS)
PICK_RELATED(at_most, LESS_EQUAL)
PICK_RELATED(above, GREATER)
PICK_RELATED(at_least, GREATER_EQUAL)
PICK_RELATED(exactly, EQUAL)

void rl_gf_pick_other_than__int64_t_int64_t_int64_t_r_int64_t(int64_t *value, int64_t *low,
                                                              int64_t *high, int64_t *bound) {
  struct Holed values = {*low, last_of((struct Range){*low, *bound})};
  uint64_t last = last_of((struct Range){*low, *high}) - 1;
  if (!last || last >= WIDE_RANGE || values.before_hole > last + 1 || !attempt_is_plain()) {
    return pick_related(value, *low, *high, *bound, NOT_EQUAL);
  }
  *value = pick_holed(values, last);
}

/* Replaces a rejected move's last value, which was picked within bounds, by one not yet tried. */
void rl_gf_repick__int64_t_r_bool(bool *has_another, int64_t *value) {
  uint64_t index;
  if (!(*has_another = attempt_repick(&index))) return;
  *value = drawn_from.is_listed ? ranges_nth(&drawn_from.list, index)
                                : nth_holed(drawn_from.direct, index);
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
