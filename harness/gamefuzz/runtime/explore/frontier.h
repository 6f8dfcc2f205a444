/* What a sweep remembers: the features that it has seen, and the nodes that it has yet to expand.
 */
#ifndef GAMEFUZZ_FRONTIER_H_
#define GAMEFUZZ_FRONTIER_H_

#include "nodes.h"

struct Frontier {
  struct Seen *seen; /* A hash table. */
  size_t seen_count, seen_size;
  uint64_t salt;       /* So that two features do not collide in every sweep. */
  struct Node **queue; /* A ring. */
  size_t first, queued, queue_size;
};

/* Notes that a route of this length shows the feature. False if one as short has shown it. */
bool frontier_is_new(struct Frontier *frontier, uint64_t feature, int length);

/* Holds the node, unless it is NULL. */
void frontier_push(struct Frontier *frontier, struct Node *node);

/* Hands over the node at this position in the queue. */
struct Node *frontier_take(struct Frontier *frontier, size_t position);

/* Forgets everything, and gives the memory back. */
void frontier_clear(struct Frontier *frontier);

#endif
