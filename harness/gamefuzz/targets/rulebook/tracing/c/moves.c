/* The `ext fun` behind a generated driver: a pick is the message's next value, or a drawn one. */
#include <string.h>

#include "attempt.h"
#include "driver.h"
#include "integers.h"
#include "ranges.h"
#include "record.h"
#include "solving.h"
#include "tracer.h"

enum { ACTION, VALUE_COUNT, LEAF_COUNT, VALUES };
enum { MOST_TRIES = 1000, LONGEST_DRAWN = 7 };

void rl_gf_play_(void) __asm__("rl_gf_play_.dfsan");

struct Play play;
const int64_t *action_of;
int64_t depth_of_bug;

static struct {
  const int64_t *given; /* NULL for a fresh move. */
  const int64_t *next;
  int64_t started, played_fresh, tries, taken, first_leaf;
  int64_t offered[ACTION_SLOTS], offers, statement;
  bool draws;
  struct Words picks;
} move;

void moves_play(void) {
  play.statuses.size = play.drawn.size = play.leaves = 0;
  move.next = play.moves;
  move.started = move.played_fresh = move.tries = 0;
  heap_reset();
  flow_start_move(play.steps);
  rl_gf_play_();
}

void gf_rulebook_abort(const char *message) { stop_game(STOP_ASSERTION, message); }
void rl_planted_bug_(void) { stop_game(STOP_PLANTED_BUG, "the planted bug fired"); }
void rl_planted_bug__int64_t(__attribute__((unused)) const int64_t *id) { rl_planted_bug_(); }
void rl_bug_depth__r_int64_t(int64_t *depth) { *depth = depth_of_bug; }

void rl_gf_cannot_start_(void) { stop_game(STOP_REFUSED, ""); }

/* Attempts. */

void rl_gf_attempt__r_bool(bool *more) {
  move.given = move.started < play.count ? move.next : NULL;
  *more = move.given || (move.played_fresh < play.fresh && move.tries++ < MOST_TRIES);
  if (!*more) return;
  if (move.given) {
    move.next += VALUES + 2 * move.given[VALUE_COUNT];
    move.started++;
    words_push(&play.statuses, UNAVAILABLE);
  }
  bool is_last = move.given && move.started == play.count;
  move.draws = !move.given || (is_last && play.completes_last);
  move.offers = move.taken = move.picks.size = 0;
  flow_start_move(is_last ? play.last_steps : play.steps);
}

void rl_gf_probe__r_bool(bool *more) { *more = false; }

void rl_gf_offer__int64_t(int64_t *statement) {
  if (!move.given || action_of[*statement] == move.given[ACTION]) {
    move.offered[move.offers++] = *statement;
  }
}

static void set_status(enum MoveStatus status) {
  if (move.given) play.statuses.at[play.statuses.size - 1] = status;
}

void rl_gf_choose_offered__r_int64_t(int64_t *statement) {
  *statement = -1;
  if (!move.offers) return;
  *statement = move.statement = move.offered[move.given ? 0 : attempt_pick(move.offers - 1)];
  set_status(BEING_CHECKED);
  move.first_leaf = play.leaves;
  if (move.given) play.leaves += move.given[LEAF_COUNT];
}

/* A drawn move is written down before it is checked, since the check may be what fails. */
void rl_gf_picked__r_bool(bool *all) {
  *all = !(move.given && move.draws);
  flow_record();
  if (!move.draws) return;
  words_push(&play.drawn, action_of[move.statement]);
  words_push(&play.drawn, move.picks.size);
  for (size_t at = 0; at < move.picks.size; at++) words_push(&play.drawn, move.picks.at[at]);
}

void rl_gf_verdict__bool_r_bool(bool *apply, bool *legal) {
  *apply = *legal;
  set_status(*legal ? PLAYED : ILLEGAL);
  if (move.given) return;
  if (*legal) {
    move.played_fresh++;
    move.tries = 0;
  } else {
    play.drawn.size -= 2 + move.picks.size;
  }
}

/* Bounds. A move whose values are all given runs none, so only the game itself can fail. */

void rl_gf_bounds_(void) {
  if (move.draws) ranges_reset();
}

static bool is_given(void) { return move.given && move.taken < move.given[VALUE_COUNT]; }

void rl_gf_path__r_bool(bool *open) {
  *open = move.draws;
  if (!*open) return;
  ranges_start_path();
  solving_start_path();
}

/* Picks. */

/* Stores the message's value with its leaf's label, or else the drawn value with none. */
static void give(void *result, int64_t drawn) {
  int64_t value = drawn, label = -1;
  if (is_given()) {
    const int64_t *given = move.given + VALUES + move.taken++;
    int64_t leaf = given[move.given[VALUE_COUNT]];
    value = *given;
    if (leaf >= 0 && play.first_leaf >= 0) label = move.first_leaf + leaf - play.first_leaf;
  }
  memcpy(result, &value, sizeof value);
  dfsan_set_label(label >= 0 && label < LABELS ? 1 << label : 0, result, sizeof value);
  if (move.draws) words_push(&move.picks, value);
}

void rl_gf_pick__int64_t_int64_t_r_int64_t(int64_t *value, int64_t *low, int64_t *high) {
  give(value, gf_pick(*low, *high));
}

void rl_gf_pick_int__r_int64_t(int64_t *value) { give(value, pick_within(&kAnyInteger)); }

static int64_t draw_allowed(int slot, struct Range domain) {
  if (is_given()) return 0;
  struct Ranges allowed;
  ranges_allowed(slot, domain, &allowed);
  if (!allowed.count) allowed = (struct Ranges){1, {domain}};
  return pick_within(&allowed);
}

void rl_gf_pick_bounded__int64_t_r_int64_t(int64_t *value, int64_t *slot) {
  give(value, draw_allowed(*slot, kAnyInteger.at[0]));
}

void rl_gf_pick_bounded_in__int64_t_int64_t_int64_t_r_int64_t(int64_t *value, int64_t *slot,
                                                              int64_t *low, int64_t *high) {
  give(value, draw_allowed(*slot, (struct Range){*low, *high}));
}

void rl_gf_pick_length__int64_t_r_int64_t(int64_t *length, int64_t *most) {
  give(length, gf_pick(0, *most < LONGEST_DRAWN ? *most : LONGEST_DRAWN));
}

void rl_gf_pick_character__r_int64_t(int64_t *character) { give(character, gf_pick(' ', '~')); }

void rl_gf_pick_float__r_double(double *value) {
  double drawn = gf_pick(0, 1) ? gf_pick(0, 256) / 256.0 : gf_pick(-512, 512) / 4.0;
  int64_t bits;
  memcpy(&bits, &drawn, sizeof bits);
  give(value, bits);
}
