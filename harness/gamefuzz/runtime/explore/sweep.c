#include "sweep.h"

#include "archive.h"
#include "bias.h"
#include "chance.h"
#include "frontier.h"
#include "rollout.h"
#include "slots.h"

enum { WIDE_TRIES = 128, MOST_DOUBLINGS_OF_TRIES = 9, NARROW_TRIES = 16 };
enum { LEAST_ROLLOUTS = 256, ALLOWANCE_SHARE = 16, MOST_CHOSEN_SLOTS = 8, MOST_ENCORES = 16 };
enum { MANY_CHOICES = 8 * WIDE_TRIES, THOROUGH_TRIES = 1 << 16, THOROUGH_ROLLOUTS = 1 << 22 };
enum { LOOKUP_COST = 20 };

/* The slots that a sweep leaves out. Each time that the wide one runs out of states, it takes the
 * next of those up to NO_SLOTS. */
enum Ignored {
  MONOTONIC_SLOTS,
  RESTLESS_SLOTS,
  CLOCKS,
  NO_SLOTS,
  ALL_BUT_FLAGS,
  ALL_BUT_PROGRESS,
  ALL_BUT_CHOSEN
};

struct Style {
  enum Ignored ignored;
  bool takes_values_alone; /* A state is new if any one value is, and not only if all together. */
  bool dives;              /* It takes its nodes in any order, and plays on from a new state. */
  int patience;            /* The moves that a rollout makes without meeting a new state. */
  int most_tries;          /* The rollouts from one node. */
  int chosen[MOST_CHOSEN_SLOTS], chosen_count;
};

static struct Sweep {
  struct Style style;
  /* The slot that it tries to take further, or NO_SLOT. All else is new again with each of this
   * slot's values, so a feature is a pair. */
  int goal;
  bool looks_at[GF_MOST_SLOTS];
  int slot_count;
  uint64_t hash; /* Of the slots that it looks at. */
  int64_t rollouts, rollouts_left, allowance;
  struct Frontier frontier;
  struct Node *node; /* The one being expanded. */
  int64_t tries, choices;
} sweeps[BREADTHS];

/* The last narrow sweep that took its goal further. Its style is tried again from there. */
static struct {
  struct Style style;
  struct Cell *cell;
  int encores;
} winner;

int sweep_depth;
bool sweep_met_many_choices;

static void drop_node(struct Sweep *sweep) {
  struct Node *node = sweep->node;
  sweep->node = NULL;
  node_release(node);
}

void sweep_stop(enum Breadth breadth) {
  drop_node(&sweeps[breadth]);
  frontier_clear(&sweeps[breadth].frontier);
}

static bool is_ignored(enum Ignored ignored, int slot) {
  if (ignored == MONOTONIC_SLOTS) return slot_is_monotonic(slot) || slot_is_noise(slot);
  if (ignored == RESTLESS_SLOTS) return slot_is_restless(slot);
  if (ignored == CLOCKS) return slot_is_clock(slot);
  if (ignored == ALL_BUT_FLAGS) return slots.habits[slot].is_number;
  if (ignored == ALL_BUT_PROGRESS) return !slot_is_monotonic(slot) || slot_is_clock(slot);
  return ignored == ALL_BUT_CHOSEN;
}

static void choose_slots(struct Sweep *sweep) {
  const struct Style *style = &sweep->style;
  sweep->slot_count = slots.count;
  for (int slot = 0; slot < slots.count; slot++) {
    sweep->looks_at[slot] = !is_ignored(style->ignored, slot);
  }
  for (int at = 0; at < style->chosen_count; at++) sweep->looks_at[style->chosen[at]] = true;
}

static bool looks_at(const struct Sweep *sweep, int slot) {
  return slot < sweep->slot_count ? sweep->looks_at[slot] : sweep->style.ignored != ALL_BUT_CHOSEN;
}

void sweep_resume(enum Breadth breadth) {
  struct Sweep *sweep = &sweeps[breadth];
  sweep->hash = 0;
  for (int slot = 0; slot < slots.count; slot++) {
    if (looks_at(sweep, slot)) sweep->hash += slot_hash(slot, slots.values[slot]);
  }
  rollout.cost += slots.count;
}

static bool is_new_feature(struct Sweep *sweep, uint64_t feature) {
  if (rollout.is_over) return false;
  if (sweep->goal != NO_SLOT) feature += random_mix(slots.values[sweep->goal]);
  rollout.cost += LOOKUP_COST;
  return frontier_is_new(&sweep->frontier, feature, route.length);
}

/* Takes in the state that has just been read, and says whether to go on from it. */
static bool is_new_state(struct Sweep *sweep) {
  bool has_new_value = false;
  for (const struct Change *it = slots.changes; it < slots.changes + slots.changed; it++) {
    if (!looks_at(sweep, it->slot)) continue;
    uint64_t hash = slot_hash(it->slot, slots.values[it->slot]);
    sweep->hash += hash - slot_hash(it->slot, it->before);
    if (sweep->style.takes_values_alone) has_new_value |= is_new_feature(sweep, hash + it->slot);
  }
  return sweep->style.takes_values_alone ? has_new_value : is_new_feature(sweep, sweep->hash);
}

static void start_wide(struct Sweep *sweep) {
  static int64_t started;
  int doublings = least_of(started / (NO_SLOTS + 1), MOST_DOUBLINGS_OF_TRIES);
  enum Ignored ignored = started++ % (NO_SLOTS + 1);
  sweep->style = (struct Style){ignored, .patience = 1, .most_tries = WIDE_TRIES << doublings};
  sweep->goal = NO_SLOT;
  sweep->rollouts_left = INT64_MAX;
  rollout_start_game();
}

static struct Style draw_style(void) {
  struct Style style = {below(CLOCKS + 1), .most_tries = NARROW_TRIES};
  style.takes_values_alone = one_in(2);
  style.dives = !one_in(3);
  style.patience = one_in(2) ? 1 : 2 << below(3);
  if (style.takes_values_alone && one_in(2)) style.ignored = ALL_BUT_FLAGS;
  if (!style.takes_values_alone && !one_in(4)) {
    style.ignored = ALL_BUT_CHOSEN;
    style.chosen_count = slots_draw(style.chosen, 2 + below(MOST_CHOSEN_SLOTS - 1));
  }
  return style;
}

/* NULL stands for the first state. */
static struct Cell *draw_root(void) {
  static const enum Pool kPools[] = {POOL_EXTREMES, POOL_EXTREMES, POOL_EXTREMES,
                                     POOL_EDGES,    POOL_VALUES,   POOL_LENGTH};
  size_t count = sizeof kPools / sizeof *kPools, drawn = below(count + 1);
  return drawn < count ? archive_draw(kPools[drawn]) : NULL;
}

/* Starts a rollout at the cell's state, or some moves before it. */
static void start_near(struct Cell *cell) {
  struct Node *node = cell ? cell->node : NULL;
  if (!node || !node->length) return rollout_start_game();
  cell->effort += LEAST_ROLLOUTS;
  int back = node->is_over || one_in(2) ? some_length(node->length) * (one_in(2) ? 1 : 4) : 0;
  node_load(node);
  rollout_start_at(node, node->length - least_of(back, node->length));
}

static void start_narrow(struct Sweep *sweep) {
  bool is_encore = winner.cell && !one_in(4) && winner.encores++ < MOST_ENCORES;
  sweep->style = is_encore ? winner.style : draw_style();
  struct Cell *cell = is_encore ? winner.cell : draw_root();
  sweep->goal = cell ? cell_slot(cell) : NO_SLOT;
  int64_t most = 1 + sweep->rollouts / LEAST_ROLLOUTS / ALLOWANCE_SHARE;
  sweep->rollouts_left = sweep->allowance = LEAST_ROLLOUTS * some_length(most);
  start_near(cell);
}

/* Every other one starts with the game. The rest have patience, for moves that show no progress. */
static void start_thorough(struct Sweep *sweep) {
  static int64_t started;
  bool is_plain = started++ % 2 == 0;
  sweep->style =
      (struct Style){ALL_BUT_PROGRESS, .takes_values_alone = true,
                     .patience = is_plain ? 1 : 1 << below(3), .most_tries = THOROUGH_TRIES};
  sweep->goal = NO_SLOT;
  sweep->rollouts_left = THOROUGH_ROLLOUTS;
  start_near(is_plain ? NULL : draw_root());
}

static void start_sweep(enum Breadth breadth) {
  struct Sweep *sweep = &sweeps[breadth];
  sweep_stop(breadth);
  if (breadth == SWEEP_WIDE) start_wide(sweep);
  if (breadth == SWEEP_NARROW) start_narrow(sweep);
  if (breadth == SWEEP_THOROUGH) start_thorough(sweep);
  if (!rollout.is_over) frontier_push(&sweep->frontier, rollout_node());
  rollout_end();
  choose_slots(sweep);
  sweep_resume(breadth);
}

/* If the last move has taken the goal further, the sweep starts afresh from there. */
static bool follows_goal(struct Sweep *sweep) {
  struct Cell *cell = sweep->goal == NO_SLOT ? NULL : archive_progress(sweep->goal);
  if (!cell) return false;
  winner.style = sweep->style;
  winner.cell = cell;
  winner.encores = 0;
  sweep_stop(SWEEP_NARROW);
  sweep->rollouts_left = sweep->allowance;
  if (!rollout.is_over) frontier_push(&sweep->frontier, rollout_node());
  return true;
}

static void try_next_move(struct Sweep *sweep) {
  const struct Style *style = &sweep->style;
  int64_t number = sweep->tries++;
  node_load(sweep->node);
  rollout_start_at(sweep->node, sweep->node->length);
  bias_set(UNIFORM);
  if (sweep->choices <= style->most_tries) route_count(number);
  for (int left = style->patience; left && rollout_can_move() && archive_move(true); left--) {
    if (sweep->choices < (int64_t)route.choices) sweep->choices = route.choices;
    sweep_met_many_choices |= sweep->choices > MANY_CHOICES;
    bool is_new = rollout.has_values && is_new_state(sweep);
    if (follows_goal(sweep)) break;
    if (!is_new) continue;
    frontier_push(&sweep->frontier, rollout_node());
    if (!style->dives || sweep->rollouts_left-- <= 0) break;
    left = style->patience + 1;
  }
  archive_end_rollout();
}

void sweep_step(enum Breadth breadth) {
  struct Sweep *sweep = &sweeps[breadth];
  size_t queued = sweep->frontier.queued;
  if (sweep->tries >= least_of(sweep->choices, sweep->style.most_tries)) drop_node(sweep);
  if (sweep->rollouts_left-- <= 0 || !(sweep->node || queued)) return start_sweep(breadth);
  if (!sweep->node) {
    sweep->node = frontier_take(&sweep->frontier, sweep->style.dives ? below(queued) : 0);
    sweep->tries = 0;
    /* The first try shows how many there are. The moves after it vary, even if it has no choice. */
    sweep->choices = 1 + (sweep->style.patience > 1);
    if (breadth == SWEEP_WIDE && sweep_depth < sweep->node->length) {
      sweep_depth = sweep->node->length;
    }
  }
  sweep->rollouts++;
  try_next_move(sweep);
}
