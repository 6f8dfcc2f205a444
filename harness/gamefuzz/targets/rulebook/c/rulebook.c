/* The `ext fun` that RL games and generated drivers call. rlc passes everything by pointer, with
 * the result first, and spells the types into the name.
 *
 * A move's line is the number of its action statement and then each value picked for it. In a
 * script, the number is replaced by all those with the move's name, joined by commas.
 */
#include "rulebook.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "attempt.h"
#include "driver.h"
#include "gamefuzz.h"
#include "integers.h"
#include "ranges.h"
#include "record.h"
#include "solving.h"
#include "transcript.h"

void rl_gf_play_(void);

static struct {
  int64_t offered[ACTION_SLOTS];
  int offers;
  int64_t statement;  /* -1 until it is chosen. */
  const char *script; /* The values left in the script's line. */
  char *line;         /* Only while tracing. */
  size_t line_size, line_room;
} move;

void gf_play(void) { rl_gf_play_(); }

/* rlc's --abort-symbol: a failed assertion, precondition or bounds check. */
void gf_rulebook_abort(const char *message) { gf_failed_assertion(message); }

void rl_gf_cannot_start_(void) {
  gf_refuse("the arguments given to the entry action break its precondition");
}

void rl_bug_depth__r_int64_t(int64_t *depth) { *depth = bug_depth(); }
void rl_planted_bug_(void) { planted_bug(); }
void rl_planted_bug__int64_t(const int64_t *id) { gf_planted_bug(*id); }

static void add_to_line(const char *separator, int64_t value) {
  enum { LONGEST_VALUE = 32 };
  if (move.line_size + LONGEST_VALUE > move.line_room) {
    move.line_room = 2 * move.line_room + 4096;
    move.line = realloc(move.line, move.line_room);
    if (!move.line) gf_refuse("out of memory");
  }
  move.line_size += sprintf(move.line + move.line_size, "%s%" PRId64, separator, value);
}

static int64_t picked(int64_t value) {
  if (gf_tracing()) add_to_line(" ", value);
  return value;
}

static int64_t scripted(void) {
  char *rest;
  int64_t value = strtoll(move.script, &rest, 10);
  move.script = rest;
  return picked(value);
}

static void choose(int64_t *result, int64_t statement) {
  *result = move.statement = statement;
  move.line_size = 0;
  if (gf_tracing()) add_to_line("", statement);
}

/* A bound can fail only where the precondition would, for some arguments. This names them: after
 * the values picked so far come a semicolon, and a slot and a value for each slot narrowed. */
static void describe_unfinished(void) {
  if (!gf_record->in_driver || move.statement < 0) return;
  for (int slot = 0; slot < RANGE_SLOTS; slot++) {
    int64_t value;
    if (!ranges_witness(slot, &value)) continue;
    add_to_line(" ; ", slot);
    add_to_line(" ", value);
  }
  transcript_write('!', move.line);
}

void gf_prepare(void) { transcript_before_close(describe_unfinished); }

/* Attempts. */

void rulebook_attempt_starts(void) {
  move.offers = 0;
  move.statement = -1;
  move.script = gf_script_line();
}

static bool started(bool more) {
  rulebook_attempt_starts();
  return more;
}

void rl_gf_attempt__r_bool(bool *more) { *more = started(gf_attempt()); }

void rl_gf_probe__r_bool(bool *more) {
  enum { CHECK_DEAD_END = 0 };
  *more = gf_check_enabled(CHECK_DEAD_END);
  if (!*more) return;
  gf_check_ran(CHECK_DEAD_END);
  *more = started(attempt_probe());
}

void rl_gf_offer__int64_t(int64_t *statement) { move.offered[move.offers++] = *statement; }

static int64_t scripted_statement(void) {
  int64_t found = -1;
  char *rest = (char *)move.script;
  do {
    int64_t statement = strtoll(rest, &rest, 10);
    for (int index = 0; index < move.offers; index++) {
      if (move.offered[index] == statement && found < 0) found = statement;
    }
  } while (*rest++ == ',');
  move.script = rest - 1;
  return found;
}

void rl_gf_choose_offered__r_int64_t(int64_t *statement) {
  int64_t chosen = -1;
  if (move.script) {
    chosen = scripted_statement();
  } else if (move.offers) {
    chosen = move.offered[attempt_choose(move.offered, move.offers)];
  }
  if (chosen < 0) attempt_fail();
  choose(statement, chosen);
}

void rl_gf_choose_any__int64_t_r_int64_t(int64_t *statement, int64_t *count) {
  if (move.script) gf_refuse("this variant cannot play a list of moves");
  choose(statement, gf_pick(0, *count - 1));
}

void rl_gf_unavailable_(void) { attempt_unavailable(); }

void rl_gf_picked__r_bool(bool *all) {
  *all = gf_picked();
  if (*all && gf_tracing()) gf_describe(move.line);
}

void rl_gf_verdict__bool_r_bool(bool *apply, bool *legal) {
  *apply = gf_verdict(*legal);
  if (*apply) gf_record->actions_played[move.statement] = 1;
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
  *value = move.script ? scripted() : picked(gf_pick(*low, *high));
}

void rl_gf_pick_int__r_int64_t(int64_t *value) {
  *value = move.script ? scripted() : picked(pick_within(&kAnyInteger));
}

static int64_t pick_allowed(int slot, struct Range domain) {
  if (move.script) return scripted();
  struct Ranges allowed;
  ranges_allowed(slot, domain, &allowed);
  if (!allowed.count) {
    attempt_fail();
    return picked(domain.low);
  }
  return picked(pick_within(&allowed));
}

void rl_gf_pick_bounded__int64_t_r_int64_t(int64_t *value, int64_t *slot) {
  *value = pick_allowed(*slot, (struct Range){INT64_MIN, INT64_MAX});
}

void rl_gf_pick_bounded_in__int64_t_int64_t_int64_t_r_int64_t(int64_t *value, int64_t *slot,
                                                              int64_t *low, int64_t *high) {
  *value = pick_allowed(*slot, (struct Range){*low, *high});
}

/* Mostly short, and never over `most` or 255. */
void rl_gf_pick_length__int64_t_r_int64_t(int64_t *length, int64_t *most) {
  enum { SHORT = 7, LONG = 255 };
  if (move.script) {
    *length = scripted();
    return;
  }
  if (*most > LONG) attempt_is_open_ended();
  int64_t limit = *most > SHORT && gf_pick(0, 3) == 3 ? LONG : SHORT;
  *length = picked(gf_pick(0, limit < *most ? limit : *most));
}

/* A printable character, since an RL string ends at a zero. */
void rl_gf_pick_character__r_int64_t(int64_t *character) {
  *character = move.script ? scripted() : picked(' ' + attempt_sample('~' - ' '));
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
  if (move.script) {
    bits = scripted();
    memcpy(value, &bits, sizeof bits);
  } else {
    *value = pick_finite();
    memcpy(&bits, value, sizeof bits);
    picked(bits);
  }
}
