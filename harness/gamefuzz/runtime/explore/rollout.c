#include "rollout.h"

#include "attempt.h"
#include "chance.h"
#include "checks.h"
#include "edges.h"
#include "record.h"
#include "slots.h"

/* What the parts of a rollout cost, besides one unit for each edge that the game takes. */
enum { START_COST = 100, MOVE_COST = 30, RETRY_COST = 30, READ_COST = 30, CHANGE_COST = 15 };
enum { COPIED_BYTES_A_UNIT = 8, SCANNED_EDGES_A_UNIT = 12 };
enum { SAMPLE_ONE_MOVE_IN = 32 };

struct Rollout rollout = {.move_cost = MOVE_COST, .may_copy = true, .may_read = true};

static struct {
  struct GfState *state;
  struct Node *origin; /* The last node on the route that is known to have a copy. */
  struct Node *here;
  bool has_unread_edges, read_the_last_state;
  bool reading_takes_edges; /* In RuleBook it runs none of the game's code, nor does copying. */
  uint64_t seed;
  int64_t retries, watched_moves, watched_edges;
} live = {.reading_takes_edges = true};

int64_t gf_pick_action(const int64_t *actions, int64_t count, int64_t player) {
  route_set_player(player);
  return attempt_choose(actions, count);
}

static void forget_here(void) {
  node_release(live.here);
  live.here = NULL;
}

static void set_origin(struct Node *node) {
  node_hold(node);
  node_release(live.origin);
  live.origin = node;
}

static void read_unread_edges(void) {
  if (!live.has_unread_edges) return;
  edges_read_many();
  live.has_unread_edges = false;
  rollout.cost += edges.count / SCANNED_EDGES_A_UNIT;
}

static void begin_exec(int moves) {
  record_exec_starts();
  gf_record->moves_before_input -= moves;
  gf_record->on_copy = moves > 0;
  route.played = moves;
  live.seed = random_next(&chance);
  attempts_start(NULL, 0);
  checks_start((const uint8_t *)&live.seed, sizeof live.seed);
  rollout.cost += START_COST;
  rollout.is_over = rollout.has_values = false;
}

static void notice_the_end(bool is_stuck) {
  rollout.stage = IN_RULES;
  rollout.is_over = is_stuck || gf_state_is_over(live.state);
  if (rollout.is_over) gf_state_leave(live.state);
  rollout.stage = IN_SEARCH;
}

static void start_new_game(void) {
  begin_exec(0);
  rollout.stage = IN_RULES;
  live.state = gf_state_new();
  live.has_unread_edges = true;
  rollout.cost += rollout.move_cost;
  notice_the_end(false);
}

void rollout_start_game(void) {
  nodes_cut(0);
  start_new_game();
}

/* What copying and reading run is not part of any game, so their edges must not count as taken. */
static struct GfState *copy_of(const struct GfState *state, size_t size) {
  read_unread_edges();
  /* This may come before the exec starts, and a hang in here must be seen all the same. */
  gf_record->on_copy = gf_record->in_input = 1;
  rollout.stage = IN_COPY;
  struct GfState *copy = gf_state_copy(state);
  rollout.stage = IN_SEARCH;
  rollout.cost += size / COPIED_BYTES_A_UNIT;
  if (live.reading_takes_edges) rollout.cost += edges_discard();
  return copy;
}

static void save_copy(struct Node *node) {
  if (!node || node->copy || !rollout.may_copy || rollout.is_over) return;
  struct GfState *copy = copy_of(live.state, gf_state_size(live.state));
  if (!copy) return;
  node_keep_copy(node, copy);
  if (node->copy) set_origin(node);
}

static bool is_usable(const struct Node *node) {
  return node && node->copy && node->length <= route.length;
}

static struct Node *nearest_copy(struct Node *node) {
  if (is_usable(node)) return node;
  struct Node *best = is_usable(node->origin) ? node->origin : NULL;
  int length = route.length / ANCHOR_MOVES * ANCHOR_MOVES;
  for (; length > (best ? best->length : 0); length -= ANCHOR_MOVES) {
    if (is_usable(nodes_anchor_at(length))) return nodes_anchor_at(length);
  }
  return best;
}

static bool resume_from(struct Node *node) {
  if (!node || !(live.state = copy_of(node->copy, node->copy_size))) return false;
  set_origin(node);
  begin_exec(node->length);
  gf_record->on_copy = 1;
  rollout.stage = IN_COPY;
  gf_state_resume(live.state, node->length);
  rollout.stage = IN_SEARCH;
  return true;
}

void rollout_start_at(struct Node *node, int length) {
  nodes_cut(length);
  if (!resume_from(rollout.may_copy ? nearest_copy(node) : NULL)) start_new_game();
  while (route.played < length && !rollout.is_over && rollout_move()) {
    /* Copies get sparser with the distance, as the returns to them do. */
    int anchors_away = (length - route.played) / ANCHOR_MOVES;
    if (!(anchors_away & (anchors_away - 1))) save_copy(nodes_anchor_at(route.played));
  }
  if (route.played == node->length) save_copy(node);
}

void rollout_start_over(const struct Node *node) {
  node_load(node);
  start_new_game();
  while (route.played < route.length && !rollout.is_over) rollout_move();
}

bool rollout_can_move(void) { return !rollout.is_over && !route_is_full(); }

bool rollout_move(void) {
  if (live.here) forget_here();
  live.read_the_last_state = rollout.has_values;
  rollout.has_values = false;
  live.has_unread_edges = true;
  rollout.cost += rollout.move_cost;
  route_move_starts();
  rollout.stage = IN_MOVE;
  bool has_moved = gf_state_move(live.state);
  if (has_moved) route_move_ends();
  notice_the_end(!has_moved);
  return has_moved;
}

bool rollout_watch_move(int64_t *news, int64_t *watched) {
  read_unread_edges();
  if (!rollout_move()) return false;
  if (*watched != NO_EDGE && edges_count(*watched) < edges_record(*watched)) *watched = NO_EDGE;
  bool is_sampled = ++live.watched_moves % SAMPLE_ONE_MOVE_IN == 0;
  *news = edges_read_one(is_sampled, &live.watched_edges);
  live.has_unread_edges = false;
  rollout.cost += edges.count / SCANNED_EDGES_A_UNIT;
  if (is_sampled || live.watched_moves < SAMPLE_ONE_MOVE_IN) {
    rollout.move_cost = MOVE_COST + live.watched_edges / live.watched_moves;
  }
  return true;
}

bool rollout_read(void) {
  enum { READINGS_TO_JUDGE = 256 };
  static int64_t readings, edges_taken;
  if (!rollout.may_read) return false;
  read_unread_edges();
  rollout.stage = IN_READ;
  slots_read(live.state, live.read_the_last_state && !rollout.is_over);
  rollout.stage = IN_SEARCH;
  rollout.read_cost = READ_COST + slots.count;
  if (live.reading_takes_edges) {
    edges_taken += edges_discard();
    rollout.read_cost += edges_taken / ++readings;
    live.reading_takes_edges = edges_taken || readings < READINGS_TO_JUDGE;
  }
  rollout.cost += rollout.read_cost + slots.changed * CHANGE_COST;
  return rollout.has_values = true;
}

struct Node *rollout_node(void) {
  if (!live.here && route.played == route.length && (live.here = node_new(live.origin))) {
    live.here->is_over = rollout.is_over;
    live.here->hash = rollout.has_values ? slots.hash : 0;
    rollout.cost += START_COST;
  }
  return live.here;
}

void rollout_leave(void) {
  if (rollout.is_over) return;
  live.has_unread_edges = true;
  notice_the_end(true);
}

void rollout_abandon(void) {
  if (rollout.stage == IN_MOVE) route_move_ends();
  live.state = NULL;
  live.has_unread_edges = false;
  edges_discard();
  rollout_end();
}

void rollout_end(void) {
  read_unread_edges();
  struct GfState *state = live.state;
  live.state = NULL;
  rollout.stage = IN_COPY;
  if (state) gf_state_free(state);
  forget_here();
  set_origin(NULL);
  rollout.stage = IN_SEARCH;
  live.read_the_last_state = false;
  rollout.cost += (route.retries - live.retries) * RETRY_COST;
  live.retries = route.retries;
  if (gf_record->longest_game < route.played) gf_record->longest_game = route.played;
}
