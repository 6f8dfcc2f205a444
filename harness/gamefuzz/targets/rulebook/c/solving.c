#include "solving.h"

typedef __int128 Wide;

enum { MOST_DEFERRED = 16, MOST_WRAPS = 16 };
static const Wide kModulus = (Wide)1 << 64;

static struct Deferred {
  int slot, other; /* `other` is negative for a linear term. */
  enum Relation relation;
  struct Line left, right;
} deferred[MOST_DEFERRED];
static int deferred_count;

static Wide floor_divide(Wide a, Wide b) { return a / b - (a % b != 0 && (a < 0) != (b < 0)); }
static Wide ceiling_divide(Wide a, Wide b) { return -floor_divide(-a, b); }

static struct Range hull(const struct Ranges *ranges) {
  return (struct Range){ranges->at[0].low, ranges->at[ranges->count - 1].high};
}

/* How many times the line has wrapped around at x. */
static Wide wraps_at(struct Line line, int64_t x) {
  return ((Wide)line.slope * x + line.offset - INT64_MIN) >> 64;
}

/* Adds the x within `span` for which low <= slope * x <= high. */
static void add_solutions(struct Ranges *out, struct Range span, Wide slope, Wide low, Wide high) {
  Wide first = span.low, last = span.high;
  if (slope == 0 && (low > 0 || high < 0)) return;
  if (slope != 0) {
    Wide from = ceiling_divide(slope > 0 ? low : high, slope);
    Wide to = floor_divide(slope > 0 ? high : low, slope);
    first = from > first ? from : first;
    last = to < last ? to : last;
  }
  if (first <= last) ranges_append(out, (struct Range){first, last});
}

/* Solves line ~ bound piece by piece, in the order of x: one piece for each wrap. */
static bool solve_against_bound(struct Ranges *ranges, struct Line line, enum Relation relation,
                                int64_t bound) {
  struct Range span = hull(ranges), wanted[2];
  Wide first = wraps_at(line, span.low), last = wraps_at(line, span.high);
  int step = line.slope < 0 ? -1 : 1, count = ranges_related(relation, bound, wanted);
  if ((last - first) * step > MOST_WRAPS) return false;
  struct Ranges solutions;
  solutions.count = 0;
  for (Wide wrap = first; wrap != last + step; wrap += step) {
    for (int index = 0; index < count; index++) {
      struct Range values = wanted[step > 0 ? index : count - 1 - index];
      Wide shift = wrap * kModulus - line.offset;
      add_solutions(&solutions, span, line.slope, values.low + shift, values.high + shift);
    }
  }
  ranges_intersect(ranges, solutions.at, solutions.count);
  return true;
}

static bool is_steady(struct Line line, struct Range span) {
  return wraps_at(line, span.low) == 0 && wraps_at(line, span.high) == 0;
}

/* With x on both sides, the two may be subtracted only where neither wraps. */
static bool solve_against_line(struct Ranges *ranges, const struct Deferred *term) {
  struct Range span = hull(ranges);
  struct Line difference;
  return is_steady(term->left, span) && is_steady(term->right, span) &&
         !__builtin_sub_overflow(term->left.slope, term->right.slope, &difference.slope) &&
         !__builtin_sub_overflow(term->left.offset, term->right.offset, &difference.offset) &&
         is_steady(difference, span) && solve_against_bound(ranges, difference, term->relation, 0);
}

static bool try_linear(const struct Deferred *term) {
  struct Ranges *ranges = ranges_on_path(term->slot);
  if (term->right.slope) return solve_against_line(ranges, term);
  return solve_against_bound(ranges, term->left, term->relation, term->right.offset);
}

/* Narrows the slot by the least and the greatest value of the other. */
static bool follow(int slot, enum Relation relation, int other) {
  struct Range span = hull(ranges_on_path(other));
  switch (relation) {
    case LESS:
    case LESS_EQUAL:
      return ranges_narrow(slot, relation, span.high);
    case GREATER:
    case GREATER_EQUAL:
      return ranges_narrow(slot, relation, span.low);
    case EQUAL:
      return ranges_narrow(slot, GREATER_EQUAL, span.low) &&
             ranges_narrow(slot, LESS_EQUAL, span.high);
    default:
      return span.low != span.high || ranges_narrow(slot, NOT_EQUAL, span.low);
  }
}

static bool apply(const struct Deferred *term) {
  static const enum Relation kMirrored[] = {GREATER,    GREATER_EQUAL, LESS,
                                            LESS_EQUAL, EQUAL,         NOT_EQUAL};
  if (term->other >= 0) {
    return follow(term->slot, term->relation, term->other) &&
           follow(term->other, kMirrored[term->relation], term->slot);
  }
  try_linear(term);
  return ranges_on_path(term->slot)->count > 0;
}

static void defer(struct Deferred term) {
  if (deferred_count < MOST_DEFERRED) deferred[deferred_count++] = term;
}

void solving_start_path(void) { deferred_count = 0; }

bool solve_linear(int slot, struct Line left, enum Relation relation, struct Line right) {
  struct Deferred term = {slot, -1, relation, left, right};
  if (!try_linear(&term)) defer(term);
  return ranges_on_path(slot)->count > 0;
}

bool solve_ordering(int slot, enum Relation relation, int other) {
  defer((struct Deferred){.slot = slot, .other = other, .relation = relation});
  return true;
}

bool solving_finish_path(void) {
  /* A chain of orderings passes a bound along by one link a round. */
  for (int round = 0; round < deferred_count; round++) {
    for (int index = 0; index < deferred_count; index++) {
      if (!apply(&deferred[index])) return false;
    }
  }
  return true;
}
