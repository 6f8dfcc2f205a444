#include "trust.h"

#include "archive.h"
#include "chance.h"
#include "record.h"
#include "rollout.h"
#include "slots.h"
#include "sweep.h"

enum { MOST_COPY_DOUBTS = 8, MOST_READ_DOUBTS = 16, MOST_GAME_DOUBTS = 2 };

static struct {
  enum Stage stage;
  bool on_copy;
} last_failure;

static struct {
  int64_t copies, readings, game;
} doubts;

/* The routes that were found through copies may not lead where they seemed to, so they go too. */
static void stop_copying(void) {
  if (!rollout.may_copy) return;
  rollout.may_copy = false;
  nodes_abandon_copies();
  for (int breadth = 0; breadth < BREADTHS; breadth++) sweep_stop(breadth);
  archive_thin_out(1);
}

static uint32_t hash_after_replay(const struct Node *node) {
  rollout_start_over(node);
  uint32_t hash = rollout_read() ? slots.hash : node->hash;
  rollout_end();
  return hash;
}

void trust_audit(void) {
  struct Cell *cell = archive_draw(below(POOLS));
  if (!cell || !cell->node->hash) return;
  uint32_t hash = hash_after_replay(cell->node);
  /* A game that does not even repeat itself says nothing about its copies. */
  if (hash != cell->node->hash && hash == hash_after_replay(cell->node)) stop_copying();
}

void trust_note_failure(void) {
  last_failure.stage = rollout.stage;
  last_failure.on_copy = gf_record->on_copy;
  if (rollout.stage == IN_COPY || rollout.stage == IN_SEARCH) stop_copying();
  rollout_abandon();
}

void trust_doubt(void) {
  if (last_failure.stage == IN_READ) {
    if (++doubts.readings >= MOST_READ_DOUBTS) rollout.may_read = false;
  } else if (last_failure.on_copy) {
    if (++doubts.copies >= MOST_COPY_DOUBTS) stop_copying();
  } else {
    doubts.game++;
  }
}

bool trust_game_repeats(void) { return doubts.game < MOST_GAME_DOUBTS; }
