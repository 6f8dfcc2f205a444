/* The archive has a cell for each feature that a state has shown, with one state that shows it.
 *
 * A feature is an edge, a value of a slot, the least or the greatest value of a slot, the length of
 * the longest game, or the best of the current measure. A state takes a value's or an extreme's
 * cell from another if it gets there in fewer moves.
 */
#ifndef GAMEFUZZ_ARCHIVE_H_
#define GAMEFUZZ_ARCHIVE_H_

#include "nodes.h"

enum Pool { POOL_EDGES, POOL_VALUES, POOL_EXTREMES, POOL_LENGTH, POOL_MEASURE, POOLS };
enum { NO_SLOT = -1 };

struct Cell {
  struct Node *node; /* NULL once it has been dropped. */
  int64_t value;
  int64_t effort;  /* The moves spent on it, and some for each time that it was met anyway. */
  int32_t subject; /* Its slot or its edge. */
  int32_t length;  /* The fewest moves to it. */
  uint32_t bias;   /* The one with which its state was reached. */
  uint8_t pool;
  uint8_t wins;  /* How often drawing this extreme has pushed it further. */
  bool is_final; /* It is an extreme among the states that end a game. */
  bool is_saved; /* See archive_unsaved_record. */
};

static inline int cell_slot(const struct Cell *cell) {
  return cell->pool == POOL_VALUES || cell->pool == POOL_EXTREMES ? cell->subject : NO_SLOT;
}

/* How many new edges, extremes and longest games there have been. */
extern int64_t archive_records;

/* The same, with the new values and each rise of the measure. */
extern int64_t archive_discoveries;

/* Makes the rollout's next move, and enters the features of its state: the edges, and if asked the
 * slots. False if there was no move. */
bool archive_move(bool reads);

/* The cell of this slot that the last move discovered, or reached sooner than ever. Else NULL. */
struct Cell *archive_progress(int slot);

/* Says which cell the rollout tries to reach again. The first state that does may take it, so that
 * the search drifts where it cannot climb. */
void archive_aim_at(struct Cell *cell);

/* Enters the length of the rollout's game, and ends the rollout. */
void archive_end_rollout(void);

/* Says whether the moves that follow are measured. */
void archive_set_measuring(bool is_on);

/* Draws another measure, whose cell starts empty. */
void archive_renew_measure(void);

/* A cell that has a node and has had little effort, or NULL. */
struct Cell *archive_draw(enum Pool pool);

/* An extreme that took some climbing, and that this has not yet returned at its value. Or NULL. */
struct Cell *archive_unsaved_record(void);

/* Drops the node of about one cell in so many. */
void archive_thin_out(int times);

/* The least tried extreme of the driver's key slots, or NULL. */
struct Cell *archive_draw_key(void);

#endif
