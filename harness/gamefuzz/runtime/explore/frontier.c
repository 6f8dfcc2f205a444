#include "frontier.h"

#include <stdlib.h>

#include "chance.h"
#include "driver.h"

enum { FIRST_SIZE = 256 };

struct Seen {
  uint32_t key, length;
};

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

static struct Seen *place_of_key(const struct Frontier *frontier, uint32_t key) {
  size_t mask = frontier->seen_size - 1, at = key & mask;
  while (frontier->seen[at].key && frontier->seen[at].key != key) at = (at + 1) & mask;
  return &frontier->seen[at];
}

static void grow_seen(struct Frontier *frontier) {
  struct Seen *old = frontier->seen;
  size_t size = frontier->seen_size;
  frontier->seen_size = size ? 2 * size : FIRST_SIZE;
  frontier->seen = allocate(frontier->seen_size, sizeof *old);
  for (size_t at = 0; at < size; at++) {
    if (old[at].key) *place_of_key(frontier, old[at].key) = old[at];
  }
  deallocate(old, size, sizeof *old);
}

bool frontier_is_new(struct Frontier *frontier, uint64_t feature, int length) {
  if (2 * frontier->seen_count >= frontier->seen_size) grow_seen(frontier);
  uint32_t key = random_mix(feature + frontier->salt);
  key += !key;
  struct Seen *seen = place_of_key(frontier, key);
  if (seen->key && seen->length <= (uint32_t)length) return false;
  frontier->seen_count += !seen->key;
  *seen = (struct Seen){key, length};
  return true;
}

static struct Node **queue_place(const struct Frontier *frontier, size_t position) {
  return &frontier->queue[(frontier->first + position) & (frontier->queue_size - 1)];
}

static void grow_queue(struct Frontier *frontier) {
  size_t size = frontier->queued ? 2 * frontier->queued : FIRST_SIZE;
  struct Node **queue = allocate(size, sizeof *queue);
  for (size_t at = 0; at < frontier->queued; at++) queue[at] = *queue_place(frontier, at);
  deallocate(frontier->queue, frontier->queue_size, sizeof *queue);
  frontier->queue = queue;
  frontier->queue_size = size;
  frontier->first = 0;
}

void frontier_push(struct Frontier *frontier, struct Node *node) {
  if (!node) return;
  if (frontier->queued == frontier->queue_size) grow_queue(frontier);
  *queue_place(frontier, frontier->queued++) = node_hold(node);
}

struct Node *frontier_take(struct Frontier *frontier, size_t position) {
  struct Node **place = queue_place(frontier, position), *node = *place;
  *place = *queue_place(frontier, 0);
  frontier->first++;
  frontier->queued--;
  return node;
}

void frontier_clear(struct Frontier *frontier) {
  while (frontier->queued) node_release(frontier_take(frontier, 0));
  deallocate(frontier->seen, frontier->seen_size, sizeof *frontier->seen);
  deallocate(frontier->queue, frontier->queue_size, sizeof *frontier->queue);
  *frontier = (struct Frontier){.salt = random_next(&chance)};
}
