/* Attempts at moves: where their picks come from, how they are counted, and when they stop. */
#include "attempt.h"

#include <string.h>

#include "driver.h"
#include "enumeration.h"
#include "hints.h"
#include "input.h"
#include "record.h"
#include "transcript.h"

/* Forced moves take no input, so a game that forces them for ever is left after this many. */
enum { MOST_FORCED_MOVES = 100000 };

enum Fate { FATE_NONE, FATE_OPEN, FATE_FAILED, FATE_UNAVAILABLE, FATE_MOVED, FATE_NO_INPUT };

static struct {
  size_t bits_before; /* The position at which this attempt began. */
  int64_t moves, forced_moves;
  /* An attempt begins by setting these three, which takes one store. */
  uint16_t fate; /* FATE_OPEN is a rejection unless a verdict says otherwise. */
  bool retrying;
  bool is_plain; /* See attempt_is_plain. */
  bool probing;
} game;

static struct Enumeration tries;

void attempts_start(const uint8_t *data, size_t size) {
  memset(&game, 0, sizeof game);
  input_open(data, size);
}

static bool begin(bool retrying, bool is_plain) {
  game.fate = FATE_OPEN;
  game.retrying = retrying;
  game.is_plain = is_plain;
  gf_record->in_driver = 1;
  return true;
}

static bool begin_retry(void) {
  input_replace();
  return begin(true, false);
}

/* Settles the attempt's fate before its picks are over. */
static void end_as(enum Fate fate) {
  game.fate = fate;
  game.is_plain = false;
}

/* A rejection that took no input would only be repeated. */
INLINED static bool may_go_on(void) {
  if (input_position() != game.bits_before) {
    if (game.forced_moves) game.forced_moves = 0; /* A load is cheaper than a store. */
    return true;
  }
  return game.fate == FATE_MOVED && ++game.forced_moves < MOST_FORCED_MOVES;
}

/* Counts the attempt that is over, and says whether another may follow. */
static bool settle(void) {
  gf_record->in_driver = 0;
  if (game.fate == FATE_NONE) return true;
  if (game.fate == FATE_NO_INPUT) return false;
  if (game.fate == FATE_UNAVAILABLE) gf_record->unavailable_picks++;
  if (game.fate == FATE_OPEN || game.fate == FATE_FAILED) gf_record->illegal_picks++;
  if (script_is_open()) {
    if (game.fate != FATE_MOVED) transcript_write('-', "");
    return true;
  }
  return (!GF_END_AT_ILLEGAL || game.fate == FATE_MOVED) && may_go_on();
}

INLINED static bool begin_afresh(bool rejected, bool is_plain) {
  if (!input_next_attempt(rejected)) return false;
  game.bits_before = input_position();
  if (GF_EXACT) enumeration_reset(&tries);
  return begin(false, is_plain);
}

/* An exact variant answers a rejection by trying other moves, at no cost in input. */
static void start_repair(void) {
  if (!game.retrying) enumeration_shuffle(&tries, input_seed(), input_is_made_up());
}

OUTLINED static bool follow_any_attempt(void) {
  bool rejected = game.fate == FATE_OPEN || game.fate == FATE_FAILED;
  if (script_is_open()) return settle() && script_advance() && begin(false, false);
  if (GF_EXACT && rejected) {
    start_repair();
    if (enumeration_step(&tries)) return begin_retry();
  }
  bool stuck = GF_EXACT && rejected && !tries.incomplete;
  return settle() && !stuck && begin_afresh(rejected, !gf_tracing());
}

INLINED bool attempt_was_plain_move(void) { return game.fate == FATE_MOVED && game.is_plain; }

INLINED bool gf_attempt(void) {
  return attempt_was_plain_move() ? may_go_on() && begin_afresh(false, true) : follow_any_attempt();
}

INLINED bool attempt_repick(uint64_t *value) {
  if (gf_tracing() || !enumeration_can_step_last(&tries)) return false;
  start_repair();
  game.retrying = true;
  *value = record_pick(enumeration_step_last(&tries));
  input_amend(tries.levels[tries.depth - 1].last, *value);
  return true;
}

bool attempt_probe(void) {
  if (!game.probing) {
    game.probing = true;
    enumeration_reset(&tries);
    return begin_retry();
  }
  gf_record->in_driver = 0;
  if (game.fate == FATE_MOVED) return false;
  if (enumeration_step(&tries)) return begin_retry();
  if (tries.incomplete) return false;
  gf_dead_end("the game is not over, yet it has no legal move");
}

void attempt_list_moves(void) {
  game.probing = false;
  enumeration_reset(&tries);
  begin_retry();
}

bool attempt_list_next(void) { return enumeration_step(&tries) && begin_retry(); }

bool attempt_list_is_whole(void) { return !tries.incomplete; }

INLINED bool attempt_is_plain(void) { return game.is_plain; }

INLINED uint64_t attempt_pick_plainly(uint64_t last) {
  uint64_t value = 0;
  if (!input_pick(last, &value)) end_as(FATE_NO_INPUT);
  if (GF_EXACT) enumeration_note(&tries, last, value);
  return last ? record_pick(value) : 0;
}

uint64_t attempt_pick(uint64_t last) {
  if (game.fate != FATE_OPEN) return 0;
  if (!game.retrying) return attempt_pick_plainly(last);
  uint64_t value = enumeration_pick(&tries, last);
  input_note_pick(last, value);
  return record_pick(value);
}

uint64_t attempt_sample(uint64_t last) {
  uint64_t value = attempt_pick(last);
  enumeration_hold(&tries);
  attempt_is_open_ended();
  return value;
}

INLINED uint64_t attempt_choose(const int64_t *statements, int count) {
  if ((GF_SWARM || GF_EXPLORE) && !game.retrying) input_favour(statements, count);
  if (!game.is_plain) return attempt_pick(count - 1);
  if (GF_EXACT) __builtin_assume(!tries.depth); /* The action is the first pick. */
  return attempt_pick_plainly(count - 1);
}

bool attempt_is_open(void) { return game.fate == FATE_OPEN; }

void attempt_fail(void) {
  if (game.fate == FATE_OPEN) end_as(FATE_FAILED);
}

void attempt_unavailable(void) {
  if (game.fate != FATE_NO_INPUT) end_as(FATE_UNAVAILABLE);
}

void attempt_is_open_ended(void) { tries.incomplete = true; }

int64_t gf_pick(int64_t low, int64_t high) {
  if (low > high) attempt_fail();
  return (uint64_t)low + attempt_pick((uint64_t)high - (uint64_t)low);
}

int64_t gf_pick_raw(void) {
  uint64_t value = 0;
  if (game.fate != FATE_OPEN) return 0;
  if (game.retrying) {
    input_note_raw(value = enumeration_pick(&tries, UINT64_MAX));
    return record_pick(value);
  }
  if (!input_raw(&value)) end_as(FATE_NO_INPUT);
  if (GF_EXACT) enumeration_note(&tries, UINT64_MAX, value);
  return record_pick(value);
}

bool gf_picked(void) {
  gf_record->in_driver = 0;
  return game.fate == FATE_OPEN;
}

INLINED void attempt_becomes_move(void) {
  game.fate = FATE_MOVED;
  gf_record->moves++;
  if (++game.moves > gf_record->longest_game) {
    gf_record->longest_game = game.moves;
    gf_record->longest_game_bytes = input_position() / 8;
  }
}

bool gf_verdict(bool legal) {
  gf_record->in_driver = 0;
  if (legal) game.fate = FATE_MOVED;
  bool applied = legal && !game.probing;
  if (gf_tracing()) transcript_write(applied ? '+' : '~', "");
  if (applied) attempt_becomes_move();
  return applied;
}

#if GF_UNCHECKED_ACTIONS
void gf_take_back(void) {
  transcript_write('<', "");
  game.fate = FATE_OPEN;
  game.moves--;
  gf_record->moves--;
}
#endif
