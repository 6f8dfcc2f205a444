#include "nodes.h"

#include <stdlib.h>
#include <string.h>

#include "driver.h"

enum { MALLOC_OVERHEAD = 16 };

static struct {
  size_t half_budget, node_bytes, copy_bytes;
  struct Node *oldest, *newest;
  /* The anchors of the current route's beginning. The last one is held, and holds the others. */
  struct Node *anchors[MOST_MOVES / ANCHOR_MOVES];
  int anchored;
} tree;

void nodes_set_budget(size_t bytes) { tree.half_budget = bytes / 2; }

void nodes_charge(int64_t bytes) { tree.node_bytes += bytes; }

bool nodes_are_crowded(void) { return tree.node_bytes > tree.half_budget / 8 * 7; }

static struct GfState *take_copy(struct Node *node) {
  struct GfState *copy = node->copy;
  *(node->older ? &node->older->newer : &tree.oldest) = node->newer;
  *(node->newer ? &node->newer->older : &tree.newest) = node->older;
  tree.copy_bytes -= node->copy_size;
  node->copy = NULL;
  return copy;
}

struct Node *node_hold(struct Node *node) {
  if (node) node->holders++;
  return node;
}

void node_release(struct Node *node) {
  while (node && !--node->holders) {
    struct Node *anchor = node->anchor;
    if (node->copy) gf_state_free(take_copy(node));
    node_release(node->origin);
    tree.node_bytes -= node->size;
    free(node);
    node = anchor;
  }
}

void node_keep_copy(struct Node *node, struct GfState *copy) {
  size_t size = gf_state_size(copy) + MALLOC_OVERHEAD;
  if (size > tree.half_budget || size > UINT32_MAX) {
    gf_state_free(copy);
    return;
  }
  while (tree.copy_bytes + size > tree.half_budget) gf_state_free(take_copy(tree.oldest));
  node->copy = copy;
  tree.copy_bytes += node->copy_size = size;
  node->older = tree.newest;
  node->newer = NULL;
  tree.newest = *(tree.newest ? &tree.newest->newer : &tree.oldest) = node;
  struct Node *origin = node->origin;
  node->origin = NULL;
  node_release(origin);
}

void nodes_abandon_copies(void) {
  while (tree.oldest) take_copy(tree.oldest);
}

static struct Node *last_anchor(void) {
  return tree.anchored ? tree.anchors[tree.anchored - 1] : NULL;
}

/* A node for the current route's moves from its last anchor up to `length`. */
static struct Node *node_up_to(int length) {
  int first = tree.anchored * ANCHOR_MOVES, count = length - first;
  size_t bytes = route.starts[length] - route.starts[first];
  size_t size = sizeof(struct Node) + count * sizeof(struct Ply) + bytes;
  if (tree.node_bytes + size > tree.half_budget) return NULL;
  struct Node *node = malloc(size);
  if (!node) gf_refuse("out of memory");
  *node = (struct Node){.anchor = node_hold(last_anchor()), .holders = 1, .length = length};
  tree.node_bytes += node->size = size + MALLOC_OVERHEAD;
  node->count = count;
  memcpy(node->moves, route.moves + first, count * sizeof(struct Ply));
  memcpy(node->moves + count, route.input + route.starts[first], bytes);
  return node;
}

struct Node *node_new(struct Node *origin) {
  while (tree.anchored < route.length / ANCHOR_MOVES) {
    struct Node *anchor = node_up_to((tree.anchored + 1) * ANCHOR_MOVES);
    if (!anchor) return NULL;
    node_release(last_anchor());
    tree.anchors[tree.anchored++] = anchor;
  }
  struct Node *node = node_up_to(route.length);
  if (node) node->origin = node_hold(origin);
  return node;
}

static void append_moves_of(const struct Node *node) {
  int first = node->length - node->count;
  uint32_t start = route.starts[first], end = start;
  for (int index = 0; index < node->count; index++) {
    route.moves[first + index] = node->moves[index];
    route.starts[first + index + 1] = end += node->moves[index].size;
  }
  memcpy(route.input + start, node->moves + node->count, end - start);
}

void node_load(const struct Node *node) {
  struct Node *held = last_anchor(), *anchor = node_hold(node->anchor);
  int anchored = node->length / ANCHOR_MOVES, shared = anchored;
  for (; anchor && (shared > tree.anchored || tree.anchors[shared - 1] != anchor); shared--) {
    tree.anchors[shared - 1] = anchor;
    anchor = anchor->anchor;
  }
  for (; shared < anchored; shared++) append_moves_of(tree.anchors[shared]);
  append_moves_of(node);
  tree.anchored = anchored;
  route_cut(node->length);
  node_release(held);
}

void nodes_cut(int length) {
  route_cut(length);
  if (tree.anchored <= length / ANCHOR_MOVES) return;
  struct Node *held = last_anchor();
  tree.anchored = length / ANCHOR_MOVES;
  node_hold(last_anchor());
  node_release(held);
}

struct Node *nodes_anchor_at(int length) {
  int number = length / ANCHOR_MOVES;
  bool exists = number && number <= tree.anchored && length % ANCHOR_MOVES == 0;
  return exists ? tree.anchors[number - 1] : NULL;
}
