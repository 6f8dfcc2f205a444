/* The states that the search remembers. Each is a route, and perhaps a copy of the state at its
 * end.
 *
 * A node holds only the last few moves of its route. The others are in a chain of anchors, one for
 * each ANCHOR_MOVES, which routes with the same beginning share. Nodes and copies each have half of
 * a fixed budget of memory. A copy can always be dropped, since its route can be played again.
 */
#ifndef GAMEFUZZ_NODES_H_
#define GAMEFUZZ_NODES_H_

#include "explore.h"
#include "route.h"

enum { ANCHOR_MOVES = 16 };

struct Node {
  struct Node *anchor;
  struct Node *origin; /* Until it has a copy: a node that has one, earlier on the same route. */
  struct GfState *copy;
  struct Node *older, *newer; /* Among those with a copy. */
  uint32_t holders, size, copy_size;
  int length;    /* Of the whole route, in moves. */
  uint32_t hash; /* Of the state's slots, or 0 if they were not read. */
  bool is_over;
  uint8_t count;
  struct Ply moves[]; /* Its own `count`, and then their bytes. */
};

/* The bytes that the search may use for what it remembers. */
void nodes_set_budget(size_t bytes);

/* Counts memory that is held for nodes elsewhere, or with a negative number takes it back. */
void nodes_charge(int64_t bytes);

/* Whether nodes should be released. Soon after, no more can be made. */
bool nodes_are_crowded(void);

/* A node for the route as it is, with one holder. NULL if there is no room. */
struct Node *node_new(struct Node *origin);

/* Both accept NULL. */
struct Node *node_hold(struct Node *node);
void node_release(struct Node *node);

/* Makes the node's route the current one. */
void node_load(const struct Node *node);

/* Cuts the current route. */
void nodes_cut(int length);

/* The anchor at the end of the first `length` moves of the current route, or NULL. */
struct Node *nodes_anchor_at(int length);

/* Gives the node this copy of its state, and drops the oldest copies to make room. */
void node_keep_copy(struct Node *node, struct GfState *copy);

/* Forgets every copy without freeing it, for a faulty one may share memory with another. */
void nodes_abandon_copies(void);

#endif
