#include "sweep.h"

#include <stdlib.h>

#include "archive.h"
#include "bias.h"
#include "chance.h"
#include "driver.h"
#include "parts.h"
#include "rollout.h"
#include "slots.h"

enum { FIRST_SIZE = 256, MOST_PARTNERS = 8, MOST_CHANGES_PAIRED = 4, LOOKUP_COST = 20 };
enum { WIDE_TRIES = 128, NARROW_TRIES = 16, LEAST_ROLLOUTS = 256 };

enum Novelty { OF_VALUES, OF_PAIRS, OF_STATES };

/* The slots that the wide sweep leaves out. If it runs out of states, it looks more closely. */
enum Ignored { MONOTONIC_SLOTS, RESTLESS_SLOTS, CLOCKS, NO_SLOTS, ALL_BUT_FLAGS, ALL_BUT_PARTNERS };

struct Seen {
  uint32_t key, length;
};

struct Style {
  enum Novelty novelty;
  enum Ignored ignored;
  int partners[MOST_PARTNERS], partner_count;
  int patience;
  bool dives; /* Takes its states in any order, and plays on from a new one. */
};

static struct Sweep {
  struct Style style, winner;
  struct Cell *goal, *won;
  int tries_since_win;
  bool looks_at[GF_MOST_SLOTS];
  int slot_count;
  uint64_t hash;
  int most_tries, layer, rounds;
  int64_t rollouts, rollouts_left, allowance;

  struct Seen *seen; /* A hash table. */
  size_t seen_count, seen_size;
  struct Node **queue; /* A ring. */
  size_t first, queued, queue_size;

  struct Node *node; /* The one being expanded. */
  uint64_t tries, choices;
} sweeps[BREADTHS];

int64_t sweep_layers;

static void *allocate(size_t count, size_t size) {
  void *memory = calloc(count, size);
  if (!memory) gf_refuse("out of memory");
  nodes_charge(count * size);
  return memory;
}

static void deallocate(void *memory, size_t count, size_t size) {
  free(memory);
  nodes_charge(-(int64_t)(count * size));
}

static struct Seen *place_of_key(const struct Sweep *sweep, uint32_t key) {
  size_t mask = sweep->seen_size - 1, at = key & mask;
  while (sweep->seen[at].key && sweep->seen[at].key != key) at = (at + 1) & mask;
  return &sweep->seen[at];
}

static void grow_seen(struct Sweep *sweep) {
  struct Seen *old = sweep->seen;
  size_t size = sweep->seen_size;
  sweep->seen = allocate(sweep->seen_size = size ? 2 * size : FIRST_SIZE, sizeof *old);
  for (size_t at = 0; at < size; at++) {
    if (old[at].key) *place_of_key(sweep, old[at].key) = old[at];
  }
  deallocate(old, size, sizeof *old);
}

/* Whether the sweep has not seen this feature, or only after more moves. */
static bool is_new_or_sooner(struct Sweep *sweep, uint64_t feature) {
  if (2 * sweep->seen_count >= sweep->seen_size) grow_seen(sweep);
  uint32_t key = feature >> 32 ? feature >> 32 : 1;
  struct Seen *seen = place_of_key(sweep, key);
  rollout.cost += LOOKUP_COST;
  if (seen->key && (seen->length <= (uint32_t)route.length || !HAS_PART(SOONER))) return false;
  sweep->seen_count += !seen->key;
  *seen = (struct Seen){key, route.length};
  return true;
}

static struct Node **queue_place(const struct Sweep *sweep, size_t index) {
  return &sweep->queue[(sweep->first + index) & (sweep->queue_size - 1)];
}

static void enqueue(struct Sweep *sweep, struct Node *node) {
  if (!node) return;
  if (sweep->queued == sweep->queue_size) {
    size_t size = sweep->queued ? 2 * sweep->queued : FIRST_SIZE;
    struct Node **queue = allocate(size, sizeof *queue);
    for (size_t index = 0; index < sweep->queued; index++)
      queue[index] = *queue_place(sweep, index);
    deallocate(sweep->queue, sweep->queue_size, sizeof *queue);
    sweep->queue = queue;
    sweep->queue_size = size;
    sweep->first = 0;
  }
  *queue_place(sweep, sweep->queued++) = node_hold(node);
}

static struct Node *dequeue(struct Sweep *sweep) {
  struct Node **place = queue_place(sweep, sweep->style.dives ? below(sweep->queued) : 0),
              *node = *place;
  *place = *queue_place(sweep, 0);
  sweep->first++;
  sweep->queued--;
  return node;
}

static void drop_node(struct Sweep *sweep) {
  struct Node *node = sweep->node;
  sweep->node = NULL;
  node_release(node);
}

void sweep_stop(enum Breadth breadth) {
  struct Sweep *sweep = &sweeps[breadth];
  drop_node(sweep);
  while (sweep->queued) node_release(dequeue(sweep));
  deallocate(sweep->seen, sweep->seen_size, sizeof *sweep->seen);
  deallocate(sweep->queue, sweep->queue_size, sizeof *sweep->queue);
  sweep->seen = NULL;
  sweep->queue = NULL;
  sweep->seen_count = sweep->seen_size = sweep->queue_size = 0;
}

static bool looks_at(const struct Sweep *sweep, int slot) {
  return slot < sweep->slot_count ? sweep->looks_at[slot]
                                  : sweep->style.ignored != ALL_BUT_PARTNERS;
}

void sweep_resume(enum Breadth breadth) {
  struct Sweep *sweep = &sweeps[breadth];
  sweep->hash = 0;
  for (int slot = 0; slot < slots.count; slot++) {
    if (looks_at(sweep, slot)) sweep->hash += slot_hash(slot, slots.values[slot]);
  }
  rollout.cost += slots.count;
}

static uint64_t feature_of(int slot) {
  return random_mix(slot_hash(slot, slots.values[slot]) + slot);
}

/* Takes in the state that has just been read, and says whether to go on from it. */
static bool is_new_state(struct Sweep *sweep) {
  bool is_new = false;
  int paired = 0;
  uint64_t context = sweep->goal ? feature_of(sweep->goal->subject) : 0;
  for (const struct Change *it = slots.changes; it < slots.changes + slots.changed; it++) {
    if (!looks_at(sweep, it->slot)) continue;
    sweep->hash += slot_hash(it->slot, slots.values[it->slot]) - slot_hash(it->slot, it->before);
    if (sweep->style.novelty == OF_STATES || rollout.is_over) continue;
    uint64_t feature = feature_of(it->slot) + 3 * context;
    is_new |= is_new_or_sooner(sweep, feature);
    if (sweep->style.novelty != OF_PAIRS || paired++ >= MOST_CHANGES_PAIRED) continue;
    for (int index = 0; index < sweep->style.partner_count; index++) {
      is_new |= is_new_or_sooner(sweep, feature + feature_of(sweep->style.partners[index]));
    }
  }
  if (sweep->style.novelty != OF_STATES || rollout.is_over) return is_new;
  return is_new_or_sooner(sweep, sweep->hash + context);
}

static bool is_ignored(enum Ignored ignored, int slot) {
  if (ignored == MONOTONIC_SLOTS)
    return HAS_PART(CLOCKS) && (slot_is_monotonic(slot) || slot_is_noise(slot));
  if (ignored == RESTLESS_SLOTS) return HAS_PART(CLOCKS) && slot_is_restless(slot);
  if (ignored == CLOCKS) return HAS_PART(CLOCKS) && slot_is_clock(slot);
  if (ignored == ALL_BUT_FLAGS) return slots.habits[slot].is_number;
  return ignored == ALL_BUT_PARTNERS;
}

static void choose_slots(struct Sweep *sweep) {
  const struct Style *style = &sweep->style;
  sweep->slot_count = slots.count;
  for (int slot = 0; slot < slots.count; slot++) {
    sweep->looks_at[slot] = !is_ignored(style->ignored, slot);
  }
  for (int at = 0; style->ignored == ALL_BUT_PARTNERS && at < style->partner_count; at++) {
    sweep->looks_at[style->partners[at]] = true;
  }
}

static void plan_wide(struct Sweep *sweep) {
  sweep->style = (struct Style){OF_STATES, sweep->rounds % (NO_SLOTS + 1), .patience = 1};
  choose_slots(sweep);
  sweep->most_tries = WIDE_TRIES;
  sweep->rollouts_left = INT64_MAX;
  sweep->rounds++;
  rollout_start_game();
}

static void draw_style(struct Style *style) {
  style->novelty = (int)below(OF_STATES + 1);
  if (style->novelty == OF_PAIRS && !HAS_PART(PAIRS))
    style->novelty = one_in(2) ? OF_VALUES : OF_STATES;
  style->ignored = below(CLOCKS + 1);
  if (style->novelty == OF_VALUES && one_in(2)) style->ignored = ALL_BUT_FLAGS;
  if (style->novelty == OF_STATES && !one_in(4)) style->ignored = ALL_BUT_PARTNERS;
  int wanted = style->novelty == OF_PAIRS ? MOST_PARTNERS : 2 + below(MOST_PARTNERS - 1);
  style->partner_count = slots_draw(style->partners, wanted);
  style->dives = !one_in(3);
  style->patience = one_in(2) ? 1 : 2 << below(3);
}

static void plan_narrow(struct Sweep *sweep) {
  static const enum Pool kRoots[] = {POOL_EXTREMES, POOL_EXTREMES, POOL_EXTREMES, POOL_EDGES,
                                     POOL_VALUES,   POOL_LENGTH,   POOLS};
  struct Cell *cell = NULL;
  if (sweep->won && !one_in(4 + 0) && sweep->tries_since_win++ < 16) {
    sweep->style = sweep->winner;
    cell = sweep->won;
  } else {
    draw_style(&sweep->style);
    enum Pool pool = kRoots[below(sizeof kRoots / sizeof *kRoots)];
    if (pool != POOLS) cell = archive_draw(pool);
  }
  choose_slots(sweep);
  sweep->most_tries = NARROW_TRIES;
  sweep->rollouts_left = sweep->allowance =
      LEAST_ROLLOUTS * some_length(1 + sweep->rollouts / LEAST_ROLLOUTS / 16);
  sweep->goal = cell && cell_has_slot(cell) && HAS_PART(SERIAL) ? cell : NULL;
  if (!cell || !cell->node || !cell->node->length) return rollout_start_game();
  struct Node *node = cell->node;
  cell->effort += LEAST_ROLLOUTS;
  node_load(node);
  int back = node->is_over || one_in(2)
                 ? least_of(some_length(node->length) * (1 + below(4)), node->length)
                 : 0;
  rollout_start_at(node, node->length - back);
}

/* The sweep has set a record, so it starts afresh from there. */
static void follow_record(struct Sweep *sweep) {
  sweep->winner = sweep->style;
  sweep->won = archive_progress(sweep->goal->subject);
  sweep->tries_since_win = 0;
  sweep_stop(SWEEP_NARROW);
  sweep->rollouts_left = sweep->allowance;
  if (!rollout.is_over) enqueue(sweep, rollout_node());
}

static void start_sweep(enum Breadth breadth) {
  struct Sweep *sweep = &sweeps[breadth];
  sweep_stop(breadth);
  breadth == SWEEP_WIDE ? plan_wide(sweep) : plan_narrow(sweep);
  if (!rollout.is_over) enqueue(sweep, rollout_node());
  rollout_end();
  sweep_resume(breadth);
}

void sweep_step(enum Breadth breadth) {
  struct Sweep *sweep = &sweeps[breadth];
  if (sweep->tries >= (uint64_t)least_of(sweep->choices, sweep->most_tries)) drop_node(sweep);
  if (sweep->rollouts_left-- <= 0 || !(sweep->node || sweep->queued)) return start_sweep(breadth);
  if (!sweep->node) {
    sweep->node = dequeue(sweep);
    sweep->tries = 0;
    sweep->choices = 1 + (sweep->style.patience > 1);
    if (breadth == SWEEP_WIDE && sweep->node->length > sweep->layer) {
      sweep->layer = sweep->node->length;
      sweep_layers++;
    }
  }
  sweep->rollouts++;
  node_load(sweep->node);
  uint64_t number = sweep->tries++;
  rollout_start_at(sweep->node, sweep->node->length);
  bias_set(UNIFORM);
  bool tries_all = sweep->choices <= (uint64_t)sweep->most_tries;
  if (tries_all) route_count(number);
  for (int left = sweep->style.patience; left && rollout_can_move() && archive_move(true); left--) {
    if (sweep->choices < route.choices) sweep->choices = route.choices;
    bool is_new = rollout.has_values && is_new_state(sweep);
    if (sweep->goal && archive_progress(sweep->goal->subject)) {
      follow_record(sweep);
      break;
    }
    if (!is_new) continue;
    enqueue(sweep, rollout_node());
    if (!sweep->style.dives || sweep->rollouts_left-- <= 0) break;
    left = sweep->style.patience + 1;
  }
  archive_end_rollout();
}
