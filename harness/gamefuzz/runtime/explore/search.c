#include "search.h"

#include <stdlib.h>

#include "bits.h"
#include "chance.h"
#include "edges.h"
#include "known_failures.h"
#include "move_decoder.h"
#include "parts.h"
#include "record.h"
#include "rehearsal.h"
#include "repeats.h"
#include "rollout.h"
#include "schedule.h"
#include "slots.h"
#include "sweep.h"
#include "tactics.h"
#include "trust.h"

/* Nodes and copies may take one part in so many of the memory limit, and lessons of that. */
enum { MEMORY_SHARE = 8, MOST_MEMORY_MB = 2048 };
enum { CALL_COST = 1000 * TURN_COST, EXEC_COST = 5000 };
enum { LEAST_MEASURE_PATIENCE = 2048, MEASURES_A_STEP = 16, RECORD_COUNTERS = 4096 };

/* Why the engine is given a route to play. */
enum Offer {
  OFFER_NONE,    /* It only has to get control back now and then. */
  OFFER_ENTERED, /* It has new coverage or a warning. */
  OFFER_LESSON,  /* The same, but the archive has not seen its states. */
  OFFER_FAILURE,
  OFFER_REPEAT,  /* It ends in a failure that is known, so the sampled checks will do. */
  OFFER_ENDLESS, /* Its game goes on, and it has no room for more moves. */
};

/* The moves of an input that the engine has played, kept until a survey enters their states. */
struct Lesson {
  struct Lesson *next;
  size_t size;
  uint8_t bytes[];
};

static struct {
  bool has_started;
  int method;
  enum Offer offer;
  int64_t survived;          /* The record's count when the offer was made. */
  const struct Cell *record; /* The extreme whose route is on offer, if any. */
  struct Lesson *lessons;
  size_t lesson_bytes;
} search;

/* The engine saves an input that sets a new one of these, so the next run gets the extremes. */
__attribute__((section("__libfuzzer_extra_counters"),
               used)) static uint8_t record_counters[RECORD_COUNTERS];

static size_t memory_budget(void) {
  int64_t limit = gf_record->memory_limit_mb;
  return (limit ? least_of(limit, MOST_MEMORY_MB) : MOST_MEMORY_MB) * (1 << 20) / MEMORY_SHARE;
}

static void make_room(void) {
  if (nodes_are_crowded()) sweep_stop(SWEEP_NARROW);
  if (nodes_are_crowded()) sweep_stop(SWEEP_THOROUGH);
  if (nodes_are_crowded()) sweep_stop(SWEEP_WIDE);
  if (nodes_are_crowded()) archive_thin_out(2);
}

static void keep_lesson(void) {
  size_t size = move_log.starts[move_log.attempts], bytes = sizeof(struct Lesson) + size;
  if (!size || search.lesson_bytes + bytes > memory_budget() / MEMORY_SHARE) return;
  struct Lesson *lesson = malloc(bytes);
  if (!lesson) return;
  *lesson = (struct Lesson){search.lessons, size};
  memcpy(lesson->bytes, move_log.bytes, size);
  search.lessons = lesson;
  search.lesson_bytes += bytes;
}

static void survey(void) {
  static struct Lesson *lesson; /* Freed only here, since a study may be left by a long jump. */
  free(lesson);
  if (!(lesson = search.lessons)) return tactics_survey_game();
  search.lessons = lesson->next;
  search.lesson_bytes -= sizeof(struct Lesson) + lesson->size;
  tactics_study(lesson->bytes, lesson->size);
}

static bool has_offer(void) { return edges.has_news || rehearsal.has_warning || route_is_full(); }

static bool turn_goes_on(int64_t end) { return rollout.cost < end && !has_offer(); }

/* Another measure is drawn once the last has stopped rising. Later ones may get more patience. */
static bool renews_measure(const struct Cell *best) {
  static int64_t measures, patience;
  if (best && best->effort <= patience) return false;
  patience = LEAST_MEASURE_PATIENCE * some_length(1 + ++measures / MEASURES_A_STEP);
  archive_renew_measure();
  return true;
}

static void vary_cell(enum Pool pool, int64_t end) {
  struct Cell *cell = archive_draw(pool);
  if (pool == POOL_MEASURE) {
    bool is_renewed = renews_measure(cell);
    archive_set_measuring(true);
    if (is_renewed) return tactics_survey_game();
  }
  if (!cell) return;
  do tactics_vary(cell);
  while (turn_goes_on(end));
}

static void take_turn(void) {
  int64_t end = rollout.cost + TURN_COST;
  int method = search.method;
  make_room();
  archive_set_measuring(false);
  if (method < POOLS) return vary_cell(method, end);
  if (method == AUDITS) return trust_audit();
  if (method == TWEAKS) {
    for (struct Cell *cell; turn_goes_on(end) && (cell = archive_draw_key());) tactics_tweak(cell);
    return;
  }
  if (method == GAMES || method == SURVEYS) {
    do method == GAMES ? tactics_play_game() : survey();
    while (turn_goes_on(end));
    return;
  }
  enum Breadth breadth = method - WIDE_SWEEP;
  sweep_resume(breadth);
  do sweep_step(breadth);
  while (turn_goes_on(end));
}

static enum Offer rehearse_turn(void) {
  search.method = schedule_next(search.lessons);
  int64_t cost = rollout.cost, records = archive_records + sweep_depth;
  rehearsal.failure = 0;
  bool has_failed = !known_failures_rehearse(take_turn, trust_game_repeats());
  if (has_failed) trust_note_failure();
  schedule_charge(rollout.cost - cost, archive_records + sweep_depth != records);
  if (has_failed) return repeats_need_every_check(rehearsal.failure) ? OFFER_FAILURE : OFFER_REPEAT;
  if (!has_offer()) return OFFER_NONE;
  if (route_is_full() && !rehearsal.has_warning) return OFFER_ENDLESS;
  return search.method == GAMES ? OFFER_LESSON : OFFER_ENTERED;
}

void search_learn(void) {
  if (!search.has_started || search.offer == OFFER_LESSON) keep_lesson();
  if (!search.has_started) return;
  if (search.record) {
    record_counters[slot_hash(search.record->subject, search.record->value) % RECORD_COUNTERS] = 1;
  }
  int64_t cost = EXEC_COST + (gf_record->moves - gf_record->moves_before_input) * rollout.move_cost;
  rollout.cost += cost;
  schedule_charge(cost, false);
  if (search.offer != OFFER_FAILURE) return;
  if (gf_record->survived == search.survived) return trust_doubt();
  repeats_note_known(rehearsal.failure);
}

static void start_search(unsigned seed) {
  search.has_started = true;
  chance = random_mix(seed);
  rollout.may_copy = HAS_PART(COPIES) && !getenv("GAMEFUZZ_NO_COPIES");
  nodes_set_budget(memory_budget());
  edges_open();
}

/* Gives the route a header that plays on with seeded moves: about as many again, or more. */
static void prolong_route(void) {
  int level = bits_needed(route.length | 1 << (USUAL_LEVEL - 1));
  uint64_t nonce = random_next(&chance);
  memcpy(route.input, &nonce, HEADER_BYTES);
  level += random_level(&chance, HIGHEST_LEVEL);
  route.input[0] = LEVEL_BYTE + least_of(level, HIGHEST_LEVEL);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
  if (room < HEADER_BYTES) return size ? size : 1;
  if (!search.has_started) start_search(seed);
  route_open(record_input_room() >= room ? gf_record->input : data, room);
  nodes_cut(0);
  edges_discard();
  edges.has_news = rehearsal.has_warning = false;

  rehearsal.is_on = true;
  int64_t end = rollout.cost + CALL_COST;
  do search.offer = rehearse_turn();
  while (search.offer == OFFER_NONE && rollout.cost < end);
  rehearsal.is_on = false;
  record_input_ends();

  search.survived = gf_record->survived;
  search.record = search.offer == OFFER_NONE ? archive_unsaved_record() : NULL;
  if (search.record) node_load(search.record->node);
  size = route_seal(search.offer == OFFER_FAILURE || rehearsal.has_warning);
  if (search.offer == OFFER_ENDLESS) prolong_route();
  memmove(data, route.input, size);
  return size;
}
