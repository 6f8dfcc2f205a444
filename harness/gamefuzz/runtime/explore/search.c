#include "search.h"

#include <stdlib.h>

#include "attempt.h"
#include "chance.h"
#include "edges.h"
#include "known_failures.h"
#include "move_decoder.h"
#include "parts.h"
#include "record.h"
#include "rehearsal.h"
#include "rollout.h"
#include "slots.h"
#include "sweep.h"
#include "tactics.h"

enum { MEMORY_SHARE = 8, USUAL_MEMORY_MB = 2048 };
/* Costs are in the units of rollout.h. */
enum { TURN_COST = 20000, OPENING_COST = 500000, CALL_COST = 20000000, EXEC_COST = 5000 };
enum { LEAST_SURVEYED_MOVES = 64, MOST_DOUBTS = 3, MOST_FAILED_READS = 16 };

/* The first few are the pools of the archive. */
enum { GAMES = POOLS, SURVEYS, WIDE, NARROW, AUDITS, METHODS };

static const int kWeights[METHODS] = {[POOL_EDGES] = 8,  [POOL_VALUES] = 4,   [POOL_EXTREMES] = 12,
                                      [POOL_LENGTH] = 6, [POOL_MEASURE] = 12, [SURVEYS] = 2,
                                      [WIDE] = 12,       [NARROW] = 12,       [AUDITS] = 1};

static struct Account {
  int64_t spent, spent_when_paid;
  double due; /* The method with the least goes next. */
} accounts[METHODS];

/* The moves of inputs that the engine has played, and that the archive has not seen. */
struct Lesson {
  struct Lesson *next;
  size_t size;
  uint8_t bytes[];
};

enum Offer { OFFER_NONE, OFFER_SEEN, OFFER_UNSEEN, OFFER_FAILURE, OFFER_GAME };

static struct {
  bool has_started, believes_failures;
  int method;
  enum Offer offer; /* What the engine was given last. */
  enum Stage failed_in;
  bool failed_on_copy;
  int64_t survived, measure_patience;
  int doubts, failed_reads;
  struct Lesson *lessons, *lesson;
  size_t lesson_bytes;
} search;

static size_t memory_budget(void) {
  int64_t megabytes = gf_record->memory_limit_mb ? gf_record->memory_limit_mb : USUAL_MEMORY_MB;
  return (megabytes << 20) / MEMORY_SHARE;
}

static void forget_all(void) {
  sweep_stop(SWEEP_WIDE);
  sweep_stop(SWEEP_NARROW);
  archive_thin_out(1);
}

static void stop_copying(void) {
  rollout.may_copy = false;
  nodes_abandon_copies();
  forget_all();
}

static void make_room(void) {
  sweep_stop(SWEEP_NARROW);
  if (nodes_are_crowded()) sweep_stop(SWEEP_WIDE);
  if (nodes_are_crowded()) archive_thin_out(2);
}

static uint32_t hash_after_replay(const struct Node *node) {
  rollout_start_over(node);
  uint32_t hash = rollout_read() ? slots.hash : node->hash;
  rollout_end();
  return hash;
}

/* Plays a state's route again, to see that copies have not led the search astray. A game that does
 * not even repeat itself says nothing about its copies. */
static void audit(void) {
  struct Cell *cell = archive_draw(below(POOLS));
  if (!cell || !cell->node->hash) return;
  uint32_t hash = hash_after_replay(cell->node);
  if (hash != cell->node->hash && hash == hash_after_replay(cell->node)) stop_copying();
}

static void survey(void) {
  free(search.lesson);
  if (!(search.lesson = search.lessons)) return tactics_survey_game();
  search.lessons = search.lesson->next;
  search.lesson_bytes -= sizeof(struct Lesson) + search.lesson->size;
  tactics_study(search.lesson->bytes, search.lesson->size);
}

static bool has_offer(void) {
  return edges.has_untaken || rehearsal.has_warning || route_is_full();
}

static void take_turn(void) {
  int method = search.method;
  int64_t end = rollout.cost + TURN_COST;
  struct Cell *cell = method < POOLS ? archive_draw((enum Pool)method) : NULL;
  enum Breadth breadth = method == WIDE ? SWEEP_WIDE : SWEEP_NARROW;
  if (nodes_are_crowded()) make_room();
  if (method == WIDE || method == NARROW) sweep_resume(breadth);
  bool is_spent = !cell || cell->effort > search.measure_patience;
  archive_measure(method == POOL_MEASURE, method == POOL_MEASURE && is_spent);
  if (method == POOL_MEASURE && is_spent) {
    search.measure_patience = 1024 * some_length(1024);
    return tactics_survey_game();
  }
  do {
    if (method == GAMES) {
      tactics_play_game();
    } else if (method == SURVEYS) {
      survey();
    } else if (method == WIDE || method == NARROW) {
      sweep_step(breadth);
    } else if (method == AUDITS) {
      return audit();
    } else if (cell && cell->node) {
      tactics_vary(cell);
    } else {
      return;
    }
  } while (rollout.cost < end && !has_offer());
}

static bool is_available(int method) {
  bool knows_slots = rollout.may_read && slots.moves >= LEAST_SURVEYED_MOVES;
  if (method == WIDE) return HAS_PART(STATES) && knows_slots;
  if (method == NARROW) return HAS_PART(SWEEPS) && knows_slots;
  if (method == POOL_MEASURE) return HAS_PART(MEASURE) && knows_slots;
  if (method == AUDITS) return rollout.may_copy && rollout.may_read;
  return method != GAMES;
}

/* A method's weight grows with the share of its own time that had passed at its last discovery. */
static double weight_of_method(int method) {
  const struct Account *account = &accounts[method];
  if (method == SURVEYS && search.lessons) return kWeights[POOL_EXTREMES];
  if (method == AUDITS || !HAS_PART(SHARES)) return kWeights[method];
  double paid = (account->spent_when_paid + 1.0) / (account->spent + 1.0);
  return kWeights[method] * (1 + 4 * paid * paid);
}

/* Random games have the opening and a fixed share, so no game is fuzzed much worse than by them. */
static int next_method(void) {
  int64_t others = rollout.cost - accounts[GAMES].spent;
  if (HAS_PART(GAMES) && 3 * (accounts[GAMES].spent - OPENING_COST) <= others) return GAMES;
  int best = SURVEYS;
  for (int method = 0; method < METHODS; method++) {
    if (!is_available(method)) {
      accounts[method].due = accounts[SURVEYS].due;
    } else if (accounts[method].due < accounts[best].due) {
      best = method;
    }
  }
  return best;
}

static void charge(int64_t cost, bool has_paid) {
  struct Account *account = &accounts[search.method];
  account->spent += cost;
  if (has_paid) account->spent_when_paid = account->spent;
  /* A turn with nothing to do must pass on as well. */
  account->due += (cost < TURN_COST / 4 ? TURN_COST / 4 : cost) / weight_of_method(search.method);
}

static enum Offer after_failure(void) {
  search.failed_in = rollout.stage;
  search.failed_on_copy = gf_record->on_copy;
  rollout_abandon();
  if (search.failed_in == IN_COPY || search.failed_in == IN_SEARCH) stop_copying();
  return OFFER_FAILURE;
}

static enum Offer rehearse_turn(void) {
  search.method = next_method();
  int64_t cost = rollout.cost, found = archive_discoveries + sweep_layers;
  bool has_failed = !known_failures_rehearse(take_turn, !search.believes_failures);
  enum Offer offer = has_failed               ? after_failure()
                     : !has_offer()           ? OFFER_NONE
                     : route_is_full()        ? OFFER_GAME
                     : search.method == GAMES ? OFFER_UNSEEN
                                              : OFFER_SEEN;
  charge(rollout.cost - cost, archive_discoveries + sweep_layers != found);
  return offer;
}

/* The engine has played the moves of a failed rehearsal, and nothing went wrong. */
static void doubt(void) {
  if (search.failed_in == IN_READ) {
    rollout.may_read &= ++search.failed_reads < MOST_FAILED_READS;
  } else if (search.failed_in != IN_COPY && ++search.doubts >= MOST_DOUBTS) {
    search.doubts = 0;
    /* With no copy to blame, the game does not repeat itself. The harness says so. */
    search.believes_failures = !rollout.may_copy;
    stop_copying();
  }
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

void search_learn(void) {
  if (!search.has_started || search.offer == OFFER_UNSEEN) keep_lesson();
  if (!search.has_started) return;
  int64_t cost = EXEC_COST + (gf_record->moves - gf_record->moves_before_input) * rollout.move_cost;
  rollout.cost += cost;
  charge(cost, false);
  if (search.offer == OFFER_FAILURE && gf_record->survived == search.survived) doubt();
  search.offer = OFFER_NONE;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
  if (room < HEADER_BYTES) return size ? size : 1;
  if (!search.has_started) {
    search.has_started = true;
    chance = random_mix(seed);
    rollout.may_copy = HAS_PART(COPIES) && !getenv("GAMEFUZZ_NO_COPIES");
    nodes_set_budget(memory_budget());
    edges_open();
  }
  route_open(record_input_room() >= room ? gf_record->input : data, room);
  nodes_cut(0);
  edges_discard();
  edges.has_untaken = rehearsal.has_warning = false;
  rehearsal.is_on = true;
  int64_t end = rollout.cost + CALL_COST;
  while (!(search.offer = rehearse_turn()) && rollout.cost < end) continue;
  rehearsal.is_on = false;
  record_input_ends();
  search.survived = gf_record->survived;
  size = route_seal(search.offer == OFFER_FAILURE || rehearsal.has_warning);
  if (search.offer == OFFER_GAME && !rehearsal.has_warning) {
    /* A game that has outgrown its route goes on with moves that take no room. */
    uint64_t nonce = random_next(&chance);
    memcpy(route.input, &nonce, HEADER_BYTES);
    route.input[0] = LEVEL_BYTE + HIGHEST_LEVEL - below(HIGHEST_LEVEL - USUAL_LEVEL);
  }
  memmove(data, route.input, size);
  return size;
}
