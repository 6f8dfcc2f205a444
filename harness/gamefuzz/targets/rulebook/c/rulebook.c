/* The `ext fun` that RL games call, and those by which a driver makes attempts. rlc passes
 * everything by pointer, with the result first, and spells the types into the name.
 *
 * A move's line is the number of its action statement and then each value picked for it. In a
 * script, the number is replaced by all those with the move's name, joined by commas.
 */
#include "rulebook.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "attempt.h"
#include "driver.h"
#include "gamefuzz.h"
#include "hints.h"
#include "ranges.h"
#include "record.h"
#include "transcript.h"

void rl_gf_play_(void);

struct Move rl_move;

void gf_play(void) { rl_gf_play_(); }

/* rlc's --abort-symbol: a failed assertion, precondition or bounds check. */
void gf_rulebook_abort(const char *message) { gf_failed_assertion(message); }

void rl_gf_cannot_start_(void) {
  gf_refuse("the arguments given to the entry action break its precondition");
}

void rl_bug_depth__r_int64_t(int64_t *depth) { *depth = bug_depth(); }
void rl_planted_bug_(void) { planted_bug(); }
void rl_planted_bug__int64_t(const int64_t *id) { gf_planted_bug(*id); }

OUTLINED void move_write(const char *separator, int64_t value) {
  enum { LONGEST_VALUE = 32 };
  if (rl_move.line_size + LONGEST_VALUE > rl_move.line_room) {
    rl_move.line_room = 2 * rl_move.line_room + 4096;
    rl_move.line = realloc(rl_move.line, rl_move.line_room);
    if (!rl_move.line) gf_refuse("out of memory");
  }
  rl_move.line_size += sprintf(rl_move.line + rl_move.line_size, "%s%" PRId64, separator, value);
}

static void choose(int64_t *result, int64_t statement) {
  *result = rl_move.statement = statement;
  rl_move.line_size = 0;
  if (gf_tracing()) move_write("", statement);
}

/* A bound can fail only where the precondition would, for some arguments. This names them: after
 * the values picked so far come a semicolon, and a slot and a value for each slot narrowed. */
static void describe_unfinished(void) {
  if (!gf_record->in_driver || rl_move.statement < 0) return;
  for (int slot = 0; slot < RANGE_SLOTS; slot++) {
    int64_t value;
    if (!ranges_witness(slot, &value)) continue;
    move_write(" ; ", slot);
    move_write(" ", value);
  }
  transcript_write('!', rl_move.line);
}

void gf_prepare(void) { transcript_before_close(describe_unfinished); }

/* Attempts. */

void rulebook_attempt_starts(void) {
  rl_move.offers = 0;
  rl_move.statement = -1;
  rl_move.script = gf_script_line();
}

static bool started(bool more) {
  rulebook_attempt_starts();
  return more;
}

OUTLINED static void attempt_any(bool *more) { *more = started(gf_attempt()); }

void rl_gf_attempt__r_bool(bool *more) {
  if (!attempt_was_plain_move()) return attempt_any(more);
  *more = gf_attempt();
}

void rl_gf_probe__r_bool(bool *more) {
  enum { CHECK_DEAD_END = 0 };
  *more = gf_check_enabled(CHECK_DEAD_END);
  if (!*more) return;
  gf_check_ran(CHECK_DEAD_END);
  *more = started(attempt_probe());
}

void rl_gf_offer__int64_t(int64_t *statement) { rl_move.offered[rl_move.offers++] = *statement; }

static int64_t scripted_statement(void) {
  int64_t found = -1;
  char *rest = (char *)rl_move.script;
  do {
    int64_t statement = strtoll(rest, &rest, 10);
    for (int index = 0; index < rl_move.offers; index++) {
      if (rl_move.offered[index] == statement && found < 0) found = statement;
    }
  } while (*rest++ == ',');
  rl_move.script = rest - 1;
  return found;
}

void rl_gf_choose_offered__r_int64_t(int64_t *statement) {
  int64_t chosen = -1;
  if (rl_move.script) {
    chosen = scripted_statement();
  } else if (rl_move.offers) {
    chosen = rl_move.offered[attempt_choose(rl_move.offered, rl_move.offers)];
  }
  if (chosen < 0) attempt_fail();
  rl_move.offers = 0;
  choose(statement, chosen);
}

OUTLINED static void offer_and_choose(bool *is_chosen, int64_t statement) {
  rl_gf_offer__int64_t(&statement);
  rl_gf_choose_offered__r_int64_t(&statement);
  *is_chosen = statement >= 0;
}

/* For a resume point with one statement. Only a script can ask for another. */
void rl_gf_choose_only__int64_t_r_bool(bool *is_chosen, int64_t *statement) {
  if (!attempt_is_plain()) return offer_and_choose(is_chosen, *statement);
  rl_move.offered[0] = rl_move.statement = *statement;
  *is_chosen = true;
  attempt_choose(rl_move.offered, 1);
}

void rl_gf_choose_any__int64_t_r_int64_t(int64_t *statement, int64_t *count) {
  if (rl_move.script) gf_refuse("this variant cannot play a list of moves");
  choose(statement, gf_pick(0, *count - 1));
}

void rl_gf_unavailable_(void) { attempt_unavailable(); }

void rl_gf_picked__r_bool(bool *all) {
  *all = gf_picked();
  if (*all && gf_tracing()) gf_describe(rl_move.line);
}

OUTLINED static void judge_any(bool *apply, bool is_legal) {
  *apply = gf_verdict(is_legal);
  if (*apply) gf_record->actions_played[rl_move.statement] = 1;
}

void rl_gf_verdict__bool_r_bool(bool *apply, bool *legal) {
  if (!*legal || !attempt_is_plain()) return judge_any(apply, *legal);
  attempt_becomes_move();
  gf_record->actions_played[rl_move.statement] = 1;
  *apply = true;
}
