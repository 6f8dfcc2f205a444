/* The archive has a cell for each feature that a state has shown, with one state that shows it.
 *
 * A feature is an edge, a value of a slot, the least or the greatest value of a slot, or the
 * length of the longest game. A state takes a cell from another if it gets there sooner.
 */
#ifndef GAMEFUZZ_ARCHIVE_H_
#define GAMEFUZZ_ARCHIVE_H_

#include "nodes.h"

enum Pool { POOL_EDGES, POOL_VALUES, POOL_EXTREMES, POOL_LENGTH, POOL_MEASURE, POOLS };

struct Cell {
  struct Node *node; /* NULL once it has been dropped for lack of memory. */
  int64_t value;
  int64_t effort;       /* The moves spent on it, and some for each time that it was met anyway. */
  int32_t subject;      /* Its slot or its edge. */
  int32_t length;       /* The fewest moves to it. */
  struct Cell *sibling; /* For a value, the one of the same slot that was discovered before. */
  uint32_t bias;        /* The one with which its state was reached. */
  uint8_t wins;         /* How often drawing this extreme has pushed it further. */
  uint8_t pool;
  bool is_final; /* A final value is one that a game ended with. */
};

static inline bool cell_has_slot(const struct Cell *cell) {
  return cell->pool == POOL_VALUES || cell->pool == POOL_EXTREMES;
}

/* The cell of this slot that the last move discovered, or reached sooner than ever. Else NULL. */
struct Cell *archive_progress(int slot);

/* How many new edges, values and extremes there have been. */
extern int64_t archive_discoveries;

/* The same, and each rise of the measure. */
extern int64_t archive_advances;

/* Says which cell the next moves try to reach again, or NULL for none. The first state that does
 * may take it, so that the search drifts where it cannot climb. */
void archive_aim_at(struct Cell *cell);

/* Makes the rollout's next move, and enters the features of its state: the edges, and if asked the
 * values. False if there was no move. */
bool archive_move(bool reads);

/* Enters the length of the rollout's game, and ends the rollout. */
void archive_end_rollout(void);

/* A cell that has a node and has had little effort, or NULL. */
struct Cell *archive_draw(enum Pool pool);

/* Says whether the moves that follow are measured. A measure that is `renewed` starts from nothing.
 */
void archive_measure(bool is_on, bool is_renewed);

/* Drops the nodes of about one cell in this many. */
void archive_thin_out(int one_in_many);

#endif
