#include "archive.h"

#include "bias.h"
#include "chance.h"
#include "edges.h"
#include "measure.h"
#include "parts.h"
#include "record.h"
#include "rollout.h"
#include "rounding.h"
#include "slots.h"

enum { POOL_CELLS = 1 << 16, VALUE_BUCKETS = 2 * POOL_CELLS };
enum { VISIT_EFFORT = 4, SAMPLED_VISIT_EFFORT = 64, SOONER_DISCOUNT = 4 };
enum { MOST_WINS = 32, PROGRESS_DISCOUNT = 8 };
enum { CONTENDERS = 24, BLIND_DRAW_ONE_IN = 8, LONGER_DRIFT_ONE_IN = 8 };
enum { LEAST, GREATEST, SIDES };

int64_t archive_records, archive_discoveries;

static struct CellList {
  struct Cell cells[POOL_CELLS];
  int count;
  struct Cell *favourite, *newest;
} pools[POOLS];

static struct Cell *value_buckets[VALUE_BUCKETS];

/* For each slot, among the states that a game goes on from, and among those that end it. */
static struct Extent {
  int64_t value[SIDES];
  struct Cell *cell[SIDES];
  bool is_known;
} extents[GF_MOST_SLOTS][2];

static struct Advance {
  struct Cell *cell;
  int64_t move; /* By the record's count. */
} advances[GF_MOST_SLOTS];

static struct Cell *aim, *drawn_extreme;
static bool is_measuring;
static int64_t measured;

static struct Cell *new_cell(enum Pool pool, int subject) {
  if (pools[pool].count == POOL_CELLS) return NULL;
  struct Cell *cell = &pools[pool].cells[pools[pool].count++];
  bool is_final = pool == POOL_EXTREMES && rollout.is_over;
  *cell = (struct Cell){.pool = pool, .subject = subject, .is_final = is_final};
  return cell;
}

static struct Cell *only_cell(enum Pool pool) {
  return pools[pool].count ? pools[pool].cells : new_cell(pool, 0);
}

static void set_node(struct Cell *cell, struct Node *node) {
  struct Node *old = cell->node;
  cell->node = node_hold(node);
  cell->bias = bias_seed();
  node_release(old);
}

static void give_state_to(struct Cell *cell) {
  struct Node *node = rollout_node();
  if (node) set_node(cell, node);
}

static void advance_cell(struct Cell *cell) {
  cell->length = route.length;
  give_state_to(cell);
  if (cell_slot(cell) != NO_SLOT) {
    advances[cell->subject] = (struct Advance){cell, gf_record->moves};
  }
}

struct Cell *archive_progress(int slot) {
  return advances[slot].move == gf_record->moves ? advances[slot].cell : NULL;
}

static void discover(struct Cell *cell, int64_t value) {
  if (!cell) return;
  cell->value = value;
  cell->effort = 0;
  cell->is_saved = false;
  advance_cell(cell);
  pools[cell->pool].newest = cell;
  archive_records += cell->pool != POOL_MEASURE && cell->pool != POOL_VALUES;
  archive_discoveries++;
  if (cell == drawn_extreme) {
    cell->wins += cell->wins < MOST_WINS;
    drawn_extreme = NULL;
  }
  if (cell == aim) aim = NULL;
}

static void revisit(struct Cell *cell) {
  cell->effort += VISIT_EFFORT;
  if (route.length >= cell->length) return;
  advance_cell(cell);
  cell->effort /= SOONER_DISCOUNT;
}

static void enter_value(int slot, int64_t exact) {
  int64_t value = rounded_value(exact);
  uint64_t at = slot_hash(slot, value + 1) % VALUE_BUCKETS;
  for (struct Cell *cell; (cell = value_buckets[at]); at = (at + 1) % VALUE_BUCKETS) {
    if (cell->subject == slot && cell->value == value) return revisit(cell);
  }
  discover(value_buckets[at] = new_cell(POOL_VALUES, slot), value);
}

static bool is_within(const struct Extent *extent, int64_t value) {
  return extent->is_known && value >= extent->value[LEAST] && value <= extent->value[GREATEST];
}

static void enter_extreme(int slot, int64_t value) {
  if (rollout.is_over && is_within(&extents[slot][false], value)) return;
  struct Extent *extent = &extents[slot][rollout.is_over];
  if (!extent->is_known) *extent = (struct Extent){{value, value}, .is_known = true};
  if (value > extent->value[LEAST] && value < extent->value[GREATEST]) return;
  int side = value >= extent->value[GREATEST];
  struct Cell **cell = &extent->cell[side];
  if (*cell && value == extent->value[side]) return revisit(*cell);
  extent->value[side] = value;
  /* A flag has nothing to climb. */
  if ((uint64_t)extent->value[GREATEST] - (uint64_t)extent->value[LEAST] <= 1) return;
  if (!*cell) *cell = new_cell(POOL_EXTREMES, slot);
  discover(*cell, value);
}

static void enter_slots(void) {
  for (int index = 0; HAS_PART(VALUES) && index < slots.changed; index++) {
    int slot = slots.changes[index].slot;
    if (slot_is_clock(slot)) continue;
    if (!rollout.is_over) enter_value(slot, slots.values[slot]);
    enter_extreme(slot, slots.values[slot]);
  }
  if (!is_measuring) return;
  measured = measure_update();
  struct Cell *best = only_cell(POOL_MEASURE);
  if (!rollout.is_over && measured > best->value) discover(best, measured);
}

void archive_set_measuring(bool is_on) {
  is_measuring = is_on;
  if (!is_on) return;
  measure_resume();
  rollout.cost += slots.count;
}

void archive_renew_measure(void) {
  set_node(only_cell(POOL_MEASURE), NULL);
  only_cell(POOL_MEASURE)->value = INT64_MIN;
  measure_draw();
}

void archive_aim_at(struct Cell *cell) { aim = HAS_PART(DRIFT) ? cell : NULL; }

/* For any cell but an edge's. */
static bool shows_feature_of(const struct Cell *cell) {
  if (rollout.is_over != cell->is_final) return false;
  if (cell->pool == POOL_LENGTH) return route.length == cell->value;
  if (!rollout.has_values) return false;
  if (cell->pool == POOL_MEASURE) return measured == cell->value;
  int64_t value = slots.values[cell->subject];
  return cell->value == (cell->pool == POOL_VALUES ? (int64_t)rounded_value(value) : value);
}

bool archive_move(bool reads) {
  int64_t news, watched = aim && aim->pool == POOL_EDGES ? aim->subject : NO_EDGE;
  if (!rollout_watch_move(&news, &watched)) return false;
  if (reads && rollout_read()) enter_slots();
  if (HAS_PART(EDGES) && news != NO_EDGE) discover(new_cell(POOL_EDGES, news), 0);
  if (aim && (aim->pool == POOL_EDGES ? watched != NO_EDGE : shows_feature_of(aim))) {
    bool is_longer = aim->node && route.length > aim->node->length;
    if (!is_longer || one_in(LONGER_DRIFT_ONE_IN)) give_state_to(aim);
    aim = NULL;
  }
  return true;
}

void archive_end_rollout(void) {
  struct Cell *longest = only_cell(POOL_LENGTH);
  int length = route.played - rollout.is_over;
  if (HAS_PART(LENGTH) && length > longest->value) discover(longest, length);
  aim = NULL;
  rollout_end();
}

/* Whether the extreme is on the side towards which every change takes its slot. */
static bool is_progress(const struct Cell *cell) {
  const struct Habits *habits = &slots.habits[cell->subject];
  bool is_greatest = cell == extents[cell->subject][cell->is_final].cell[GREATEST];
  return !(is_greatest ? habits->falls : habits->rises);
}

/* Most extremes are only the bounds of their slots. One that has given way before may do so again.
 */
static int64_t effort_of(const struct Cell *cell) {
  if (!cell || !cell->node) return INT64_MAX;
  if (cell->pool == POOL_EXTREMES) {
    return cell->effort / ((1 + cell->wins) * (is_progress(cell) ? PROGRESS_DISCOUNT : 1));
  }
  int64_t visits = cell->pool == POOL_EDGES ? edges.visits[cell->subject] : 0;
  return cell->effort + visits * SAMPLED_VISIT_EFFORT;
}

static struct Cell *least_tried(struct CellList *pool) {
  struct Cell *best = &pool->cells[below(pool->count)];
  if (best->node && one_in(BLIND_DRAW_ONE_IN)) return best;
  if (effort_of(pool->favourite) < effort_of(best)) best = pool->favourite;
  if (effort_of(pool->newest) < effort_of(best)) best = pool->newest;
  for (int left = least_of(CONTENDERS, pool->count); left; left--) {
    struct Cell *other = &pool->cells[below(pool->count)];
    if (effort_of(other) < effort_of(best)) best = other;
  }
  return best->node ? (pool->favourite = best) : NULL;
}

struct Cell *archive_draw(enum Pool pool) {
  struct Cell *cell = pools[pool].count ? least_tried(&pools[pool]) : NULL;
  drawn_extreme = pool == POOL_EXTREMES ? cell : NULL;
  return cell;
}

static int64_t key_effort(const struct Cell *cell) {
  return cell && cell->node ? cell->effort / ((1 + cell->wins) * (1 + cell->wins)) : INT64_MAX;
}

struct Cell *archive_draw_key(void) {
  struct Cell *best = NULL;
  for (int slot = 0; slot < gf_key_slots; slot++) {
    for (const struct Extent *it = extents[slot]; it < extents[slot] + 2; it++) {
      for (int side = 0; side < SIDES; side++) {
        if (key_effort(it->cell[side]) < key_effort(best)) best = it->cell[side];
      }
    }
  }
  return drawn_extreme = best;
}

struct Cell *archive_unsaved_record(void) {
  struct CellList *pool = &pools[POOL_EXTREMES];
  struct Cell *best = NULL;
  for (struct Cell *cell = pool->cells; cell < pool->cells + pool->count; cell++) {
    if (cell->node && !cell->is_saved && cell->wins > (best ? best->wins : 0)) best = cell;
  }
  if (best) best->is_saved = true;
  return best;
}

void archive_thin_out(int times) {
  for (struct CellList *pool = pools; pool < pools + POOLS; pool++) {
    for (struct Cell *cell = pool->cells; cell < pool->cells + pool->count; cell++) {
      if (!one_in(times)) continue;
      set_node(cell, NULL);
      /* The next state to show the feature takes the cell. */
      cell->length = INT32_MAX;
      if (cell->pool == POOL_LENGTH) cell->value = 0;
    }
  }
}
