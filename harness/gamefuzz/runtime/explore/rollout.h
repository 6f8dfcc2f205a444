/* A rollout plays some moves from the start of a game or from a remembered state. It is one exec.
 */
#ifndef GAMEFUZZ_ROLLOUT_H_
#define GAMEFUZZ_ROLLOUT_H_

#include "nodes.h"

/* Which of the driver's functions is running, and so is to blame for a failure. */
enum Stage { IN_SEARCH, IN_MOVE, IN_RULES, IN_COPY, IN_READ };

extern struct Rollout {
  /* All work so far, in units of about a nanosecond. It is reckoned from counts alone. */
  int64_t cost;
  int64_t move_cost, read_cost;
  bool may_copy, may_read;
  enum Stage stage;
  bool is_over;    /* No move can follow. */
  bool has_values; /* Those in `slots` are of the state in play. */
} rollout;

/* Starts a new game. */
void rollout_start_game(void);

/* Goes to the state after the first `length` moves of the current route, which is the node's. */
void rollout_start_at(struct Node *node, int length);

/* Plays the node's whole route again from the start of a new game. */
void rollout_start_over(const struct Node *node);

/* Whether the game is not over, and the route has room for a move. */
bool rollout_can_move(void);

/* Makes the next move. False if there was none. */
bool rollout_move(void);

/* The same, and gives what edges_read_one makes of that move. If the move takes `*watched` as
 * often as any has, that stays as it is. Otherwise it becomes NO_EDGE. */
bool rollout_watch_move(int64_t *news, int64_t *watched);

/* Reads the state in play into `slots`. False if this game's states cannot be read. */
bool rollout_read(void);

/* The node of the state in play, which the caller may hold. NULL if there is no room. */
struct Node *rollout_node(void);

/* Runs the checks of a last state, although the game could go on. */
void rollout_leave(void);

void rollout_end(void);

/* Ends a rollout that has failed. Its state is not freed, since it may be in disorder. */
void rollout_abandon(void);

#endif
