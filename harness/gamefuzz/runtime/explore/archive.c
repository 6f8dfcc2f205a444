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
enum {
  VISIT_EFFORT = 4,
  SAMPLED_VISIT_EFFORT = 64,
  CONTENDERS = 24,
  MOST_WINS = 32,
  MOST_RUNGS = 64
};
enum { LEAST, GREATEST, SIDES };

int64_t archive_discoveries, archive_advances;

static struct CellList {
  struct Cell cells[POOL_CELLS];
  int count;
  struct Cell *favourite, *newest;
} pools[POOLS];

static struct Cell *aim, *drawn_extreme;
static bool is_measuring;
static int64_t measured;
static struct Progress {
  struct Cell *cell;
  int64_t move;
} progress[GF_MOST_SLOTS];
/* Positions in a pool, from 1. */
static uint32_t value_buckets[VALUE_BUCKETS];
static struct Cell *latest_values[GF_MOST_SLOTS];
static struct Extent {
  int64_t value[SIDES];
  uint32_t cell[SIDES];
  bool is_known;
} extents[GF_MOST_SLOTS][2];

static struct Cell *new_cell(enum Pool pool, int subject) {
  if (pools[pool].count == POOL_CELLS) return NULL;
  struct Cell *cell = &pools[pool].cells[pools[pool].count++];
  *cell = (struct Cell){.pool = pool, .subject = subject, .is_final = rollout.is_over};
  return cell;
}

static void give_state_to(struct Cell *cell) {
  struct Node *node = node_hold(rollout_node());
  if (!node) return;
  node_release(cell->node);
  cell->node = node;
  cell->bias = bias_seed();
}

static void note_progress(struct Cell *cell) {
  if (cell_has_slot(cell)) progress[cell->subject] = (struct Progress){cell, gf_record->moves};
}

struct Cell *archive_progress(int slot) {
  return progress[slot].move == gf_record->moves ? progress[slot].cell : NULL;
}

static void discover(struct Cell *cell, int64_t value) {
  cell->value = value;
  cell->length = route.length;
  cell->effort = 0;
  give_state_to(cell);
  pools[cell->pool].newest = cell;
  archive_discoveries += cell->pool != POOL_MEASURE && (cell->pool != POOL_VALUES || 0);
  archive_advances++;
  note_progress(cell);
  if (cell == drawn_extreme && cell->wins < MOST_WINS) cell->wins++;
  if (cell == drawn_extreme) drawn_extreme = NULL;
  if (cell == aim) aim = NULL;
}

static void revisit(struct Cell *cell) {
  cell->effort += VISIT_EFFORT;
  if (route.length >= cell->length) return;
  cell->length = route.length;
  if (!HAS_PART(SOONER)) return;
  give_state_to(cell);
  note_progress(cell);
  cell->effort /= 4;
}

static void enter_value(int slot, int64_t value) {
  value = rounded_value(value);
  struct Cell *cells = pools[POOL_VALUES].cells, *cell;
  uint64_t at = slot_hash(slot, value + 1) % VALUE_BUCKETS;
  for (; value_buckets[at]; at = (at + 1) % VALUE_BUCKETS) {
    cell = &cells[value_buckets[at] - 1];
    if (cell->subject == slot && cell->value == value) return revisit(cell);
  }
  if (!(cell = new_cell(POOL_VALUES, slot))) return;
  value_buckets[at] = cell - cells + 1;
  cell->sibling = latest_values[slot];
  discover(latest_values[slot] = cell, value);
}

static bool is_within(const struct Extent *extent, int64_t value) {
  return extent->is_known && value >= extent->value[LEAST] && value <= extent->value[GREATEST];
}

static void enter_extreme(int slot, int64_t value) {
  if (rollout.is_over && is_within(&extents[slot][0], value)) return;
  struct Extent *extent = &extents[slot][rollout.is_over];
  if (!extent->is_known) *extent = (struct Extent){{value, value}, .is_known = true};
  if (value > extent->value[LEAST] && value < extent->value[GREATEST]) return;
  int side = value >= extent->value[GREATEST];
  bool is_beyond = value != extent->value[side];
  extent->value[side] = value;
  struct Cell *cells = pools[POOL_EXTREMES].cells;
  struct Cell *cell = extent->cell[side] ? &cells[extent->cell[side] - 1] : NULL;
  if (!is_beyond) {
    if (cell) revisit(cell);
    return;
  }
  /* A flag has nothing to climb. */
  bool is_flag = (uint64_t)extent->value[GREATEST] - (uint64_t)extent->value[LEAST] <= 1;
  if (!cell && (is_flag || !(cell = new_cell(POOL_EXTREMES, slot)))) return;
  extent->cell[side] = cell - cells + 1;
  discover(cell, value);
}

static void enter_measure(int64_t value) {
  struct Cell *cell = pools[POOL_MEASURE].cells;
  measured = value;
  if (!rollout.is_over && value > cell->value) discover(cell, value);
}

void archive_measure(bool is_on, bool is_renewed) {
  struct CellList *pool = &pools[POOL_MEASURE];
  if (is_renewed) {
    if (!pool->count) new_cell(POOL_MEASURE, 0)->is_final = false;
    node_release(pool->cells->node);
    pool->cells->node = NULL;
    pool->cells->value = INT64_MIN;
    measure_draw();
  }
  if ((is_measuring = is_on)) measure_resume();
}

void archive_aim_at(struct Cell *cell) { aim = HAS_PART(DRIFT) ? cell : NULL; }

static bool shows_value_of(const struct Cell *cell) {
  if (!rollout.has_values || rollout.is_over != cell->is_final) return false;
  int64_t value = cell->pool == POOL_MEASURE ? measured : slots.values[cell->subject];
  return cell->value == (cell->pool == POOL_VALUES ? (int64_t)rounded_value(value) : value);
}

static void drift(int64_t edge_taken) {
  bool is_reached = aim->pool == POOL_EDGES    ? edge_taken != NO_EDGE
                    : aim->pool == POOL_LENGTH ? route.length == aim->value && !rollout.is_over
                                               : shows_value_of(aim);
  if (!is_reached) return;
  if (!aim->node || route.length <= aim->node->length || one_in(8)) give_state_to(aim);
  aim = NULL;
}

bool archive_move(bool reads) {
  int64_t news, watched = aim && aim->pool == POOL_EDGES ? aim->subject : NO_EDGE;
  if (!rollout_watch_move(&news, &watched)) return false;
  if (reads && rollout_read()) {
    for (int index = 0; index < slots.changed; index++) {
      int slot = slots.changes[index].slot;
      if (slot_is_clock(slot)) continue;
      if (HAS_PART(VALUES) && !rollout.is_over) enter_value(slot, slots.values[slot]);
      if (HAS_PART(EXTREMES)) enter_extreme(slot, slots.values[slot]);
    }
    if (is_measuring) enter_measure(measure_update());
  }
  struct Cell *cell;
  if (HAS_PART(EDGES) && news != NO_EDGE && (cell = new_cell(POOL_EDGES, news))) discover(cell, 0);
  if (aim) drift(watched);
  return true;
}

void archive_end_rollout(void) {
  struct CellList *pool = &pools[POOL_LENGTH];
  int length = route.played - rollout.is_over;
  if (HAS_PART(LENGTH) && length > pool->cells->value) {
    discover(pool->count ? pool->cells : new_cell(POOL_LENGTH, 0), length);
  }
  aim = NULL;
  rollout_end();
}

/* Whether the extreme is on the side towards which every change takes its slot. */
static bool is_progress(const struct Cell *cell) {
  const struct Habits *habits = &slots.habits[cell->subject];
  bool is_greatest = cell->value == extents[cell->subject][cell->is_final].value[GREATEST];
  return !(is_greatest ? habits->falls : habits->rises);
}

static int64_t effort_of(const struct Cell *cell) {
  if (!cell || !cell->node) return INT64_MAX;
  if (cell->pool == POOL_EXTREMES) {
    return cell->effort / ((1 + cell->wins * 1) * (is_progress(cell) ? 8 : 1));
  }
  int64_t visits = cell->pool == POOL_EDGES ? edges.visits[cell->subject] : 0;
  return cell->effort + visits * SAMPLED_VISIT_EFFORT;
}

static struct Cell *least_tried(enum Pool which) {
  struct CellList *pool = &pools[which];
  if (!pool->count) return NULL;
  struct Cell *best = &pool->cells[below(pool->count)];
  if (best->node && one_in(8)) return best;
  if (effort_of(pool->favourite) < effort_of(best)) best = pool->favourite;
  if (effort_of(pool->newest) < effort_of(best)) best = pool->newest;
  for (int left = least_of(CONTENDERS, pool->count); left; left--) {
    struct Cell *other = &pool->cells[below(pool->count)];
    if (effort_of(other) < effort_of(best)) best = other;
  }
  return best->node ? (pool->favourite = best) : NULL;
}

/* A record that was set late leaves little of the game in which to beat it. So the search also goes
 * back to the earlier records, whose cells have the soonest states. */
struct Cell *archive_draw(enum Pool pool) {
  struct Cell *cell = least_tried(pool), *best = NULL;
  drawn_extreme = pool == POOL_EXTREMES ? cell : NULL;
  if (!drawn_extreme || !HAS_PART(RUNGS) || one_in(2)) return cell;
  int left = MOST_RUNGS;
  for (struct Cell *rung = latest_values[cell->subject]; rung && left--; rung = rung->sibling) {
    if (effort_of(rung) < effort_of(best)) best = rung;
  }
  cell->effort += 200;
  return best ? best : cell;
}

void archive_thin_out(int one_in_many) {
  for (struct CellList *pool = pools; pool < pools + POOLS; pool++) {
    for (struct Cell *cell = pool->cells; cell < pool->cells + pool->count; cell++) {
      if (!one_in(one_in_many)) continue;
      struct Node *node = cell->node;
      cell->node = NULL;
      cell->length = INT32_MAX; /* So that the next state to show it takes it. */
      if (cell->pool == POOL_LENGTH) cell->value = 0;
      node_release(node);
    }
  }
}
