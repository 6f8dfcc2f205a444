#include "schedule.h"

#include "parts.h"
#include "rollout.h"
#include "slots.h"
#include "sweep.h"

enum { OPENING_COST = 500000, OTHER_COST_PER_GAME_COST = 2, LEAST_SURVEYED_MOVES = 64 };
enum { LESSON_WEIGHT = 12, MOST_BONUS = 4, IDLE_TURN_COST = TURN_COST / 4 };

static const int kWeights[METHODS] = {
    [POOL_EDGES] = 8,      [POOL_VALUES] = 4, [POOL_EXTREMES] = 12, [POOL_LENGTH] = 6,
    [POOL_MEASURE] = 12,   [SURVEYS] = 2,     [WIDE_SWEEP] = 16,    [NARROW_SWEEP] = 12,
    [THOROUGH_SWEEP] = 12, [TWEAKS] = 16,     [AUDITS] = 1};

static struct Account {
  int64_t spent, spent_when_paid;
  double due; /* The method with the least goes next. */
} accounts[METHODS];

static struct {
  int method;
  bool has_lessons;
} last_turn;

static bool is_available(int method) {
  bool knows_slots = rollout.may_read && slots.moves >= LEAST_SURVEYED_MOVES;
  if (method == WIDE_SWEEP) return HAS_PART(WIDE) && knows_slots;
  if (method == NARROW_SWEEP) return HAS_PART(NARROW) && knows_slots;
  if (method == THOROUGH_SWEEP) return HAS_PART(THOROUGH) && knows_slots && sweep_met_many_choices;
  if (method == POOL_MEASURE) return HAS_PART(MEASURE) && knows_slots;
  if (method == TWEAKS) return HAS_PART(MUTATION) && &gf_key_slots && knows_slots;
  if (method == AUDITS) return rollout.may_copy && rollout.may_read;
  return method != GAMES;
}

/* Random games have the opening and a fixed share, so no game is fuzzed much worse than by them. */
static int most_due(void) {
  int64_t in_games = accounts[GAMES].spent, in_others = rollout.cost - in_games;
  if (in_games && !accounts[SURVEYS].spent) return SURVEYS; /* That shows what a move costs. */
  bool games_are_due = OTHER_COST_PER_GAME_COST * (in_games - OPENING_COST) <= in_others;
  if (HAS_PART(GAMES) && games_are_due) return GAMES;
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

int schedule_next(bool has_lessons) {
  last_turn.has_lessons = has_lessons;
  return last_turn.method = most_due();
}

/* A method's weight grows with the share of its own time that had passed at its last record. */
static double weight_of_method(int method) {
  const struct Account *account = &accounts[method];
  if (method == SURVEYS && last_turn.has_lessons) return LESSON_WEIGHT;
  if (method == GAMES) return 1; /* They are not scheduled by weight. */
  if (method == AUDITS || !HAS_PART(SHARES)) return kWeights[method];
  double paid = (account->spent_when_paid + 1.0) / (account->spent + 1.0);
  return kWeights[method] * (1 + MOST_BONUS * paid * paid);
}

void schedule_charge(int64_t cost, bool has_paid) {
  struct Account *account = &accounts[last_turn.method];
  account->spent += cost;
  if (has_paid) account->spent_when_paid = account->spent;
  if (cost < IDLE_TURN_COST) cost = IDLE_TURN_COST;
  account->due += cost / weight_of_method(last_turn.method);
}
