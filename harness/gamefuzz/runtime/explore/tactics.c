#include "tactics.h"

#include "bias.h"
#include "chance.h"
#include "parts.h"
#include "rollout.h"

enum { USUAL_GAME = 1024, LEAST_PATIENCE = 4, MOST_PATIENCE = 4096 };
enum { LONGEST_PLAN = 4096, PLAN_BYTES = 1 << 16, LONGEST_REPEAT = 16, MOST_REPEATS = 64 };
enum { WATCHED_BEFORE_END = 4, CHEAP_READ_MOVES = 3, LEAVE_ONE_IN = 64 };
enum { FRESH = -1 };

enum Tactic { GO_ON, REPEAT, BACK_UP, CHANGE, INSERT, DELETE, SWAP };

/* Each entry is as likely as any other. */
static const enum Tactic kTactics[] = {GO_ON,  GO_ON,  GO_ON,  REPEAT, BACK_UP, BACK_UP, BACK_UP,
                                       CHANGE, CHANGE, CHANGE, INSERT, DELETE,  SWAP};

/* Moves to imitate, which are copied from the route before it is cut. */
static struct {
  struct Ply moves[LONGEST_PLAN];
  uint32_t starts[LONGEST_PLAN];
  uint8_t bytes[PLAN_BYTES];
  int order[2 * LONGEST_PLAN]; /* Positions in `moves`, or FRESH for a random move. */
  int length;
} plan;

static void draw_bias(void) {
  bias_set(HAS_PART(BIAS) && !one_in(2) ? random_next(&chance) : UNIFORM);
}

/* A game that does not end is left after a while, and now and then after a very long one. */
static int64_t game_allowance(void) { return USUAL_GAME * some_length(MOST_MOVES / USUAL_GAME); }

void tactics_play_game(void) {
  draw_bias();
  rollout_start_game();
  for (int64_t left = game_allowance(); left && rollout_can_move(); left--) rollout_move();
  rollout_leave();
  archive_end_rollout();
}

void tactics_survey_game(void) {
  bias_set(UNIFORM);
  rollout_start_game();
  for (int left = USUAL_GAME; left && rollout_can_move(); left--) archive_move(true);
  archive_end_rollout();
}

void tactics_study(const uint8_t *bytes, size_t size) {
  bias_set(UNIFORM);
  rollout_start_game();
  for (size_t at = 0; at < size && rollout_can_move(); at += route_bytes_read()) {
    route_read(bytes + at, size - at);
    archive_move(true);
  }
  archive_end_rollout();
}

/* Copies the route's last moves to the plan, and returns how many fit. */
static int copy_last_moves(int count) {
  count = least_of(count, LONGEST_PLAN);
  while (route.starts[route.length] - route.starts[route.length - count] > PLAN_BYTES) count /= 2;
  int first = route.length - count;
  for (int index = 0; index < count; index++) {
    plan.moves[index] = route.moves[first + index];
    plan.starts[index] = route.starts[first + index] - route.starts[first];
  }
  memcpy(plan.bytes, route.input + route.starts[first],
         route.starts[route.length] - route.starts[first]);
  return count;
}

static void plan_moves(int first, int end) {
  while (first < end) plan.order[plan.length++] = first++;
}

static void plan_fresh_moves(int count) {
  while (count--) plan.order[plan.length++] = FRESH;
}

/* Mostly a few. Any number, or nearly all, comes as often as its cost allows. */
static int moves_to_take_back(void) {
  enum { FAR_ONE_IN = 3, AFFORDED_MOVES = 32 };
  if (!one_in(FAR_ONE_IN + route.length / AFFORDED_MOVES)) return some_length(route.length);
  return route.length + 1 - (one_in(3) ? some_length(route.length) : 1 + (int)below(route.length));
}

/* Plans a tactic on the current route, and returns how many of its moves are taken back first. */
static int make_plan(enum Tactic tactic) {
  plan.length = 0;
  if (tactic == GO_ON || !route.length) return 0;
  if (tactic == REPEAT) {
    int count = copy_last_moves(1 + below(least_of(LONGEST_REPEAT, route.length)));
    for (int times = some_length(MOST_REPEATS); times; times--) plan_moves(0, count);
    return 0;
  }
  int back = moves_to_take_back();
  if (tactic == BACK_UP || !HAS_PART(MUTATION)) return back;
  back = copy_last_moves(back);
  int span = some_length(back);
  if (tactic == CHANGE || tactic == INSERT) plan_fresh_moves(span);
  plan_moves(tactic == CHANGE || tactic == DELETE ? span : 0, back);
  if (tactic == SWAP) {
    int other = least_of(span, back - 1);
    plan.order[0] = other;
    plan.order[other] = 0;
  }
  return back;
}

static void follow_plan(bool reads) {
  for (int step = 0; step < plan.length && rollout_can_move(); step++) {
    int index = plan.order[step];
    if (index != FRESH) route_imitate(plan.moves[index], plan.bytes + plan.starts[index]);
    step + WATCHED_BEFORE_END < plan.length ? rollout_move() : archive_move(reads);
  }
}

/* Plays until so many moves in a row have discovered nothing. */
static void play_while_new(int64_t patience, bool reads) {
  int64_t allowance = game_allowance();
  for (int64_t left = patience; left && allowance && rollout_can_move(); left--, allowance--) {
    int64_t before = archive_discoveries;
    archive_move(reads);
    if (archive_discoveries != before) left = patience + 1;
  }
}

void tactics_vary(struct Cell *cell) {
  struct Node *node = node_hold(cell->node);
  bool needs_values = cell->pool != POOL_EDGES && cell->pool != POOL_LENGTH;
  bool reads = needs_values || (cell->pool == POOL_EDGES &&
                                rollout.read_cost < CHEAP_READ_MOVES * rollout.move_cost);
  node_load(node);
  enum Tactic tactic = kTactics[below(sizeof kTactics / sizeof *kTactics)];
  if (node->is_over && tactic < BACK_UP) tactic = BACK_UP;
  int back = make_plan(tactic), start = node->length - back;
  rollout_start_at(node, start);
  node_release(node);
  if (back) archive_aim_at(cell);
  one_in(3) ? bias_set(cell->bias) : draw_bias();
  follow_plan(reads);
  int64_t patience = LEAST_PATIENCE * some_length(MOST_PATIENCE / LEAST_PATIENCE);
  play_while_new(patience + (plan.length ? 0 : back), reads);
  if (one_in(LEAVE_ONE_IN)) rollout_leave();
  cell->effort += route.length - start + 1;
  archive_end_rollout();
}

void tactics_tweak(struct Cell *cell) {
  enum { USUAL_REACH = 8 };
  struct Node *node = node_hold(cell->node);
  node_load(node);
  int reach = least_of(route.length, USUAL_REACH * some_length(LONGEST_PLAN));
  int back = copy_last_moves(1 + below(reach));
  plan.length = 0;
  plan_fresh_moves(1);
  plan_moves(1, back);
  rollout_start_at(node, node->length - back);
  node_release(node);
  archive_aim_at(cell);
  bias_set(UNIFORM);
  follow_plan(true);
  play_while_new(1, true);
  cell->effort += back;
  archive_end_rollout();
}
