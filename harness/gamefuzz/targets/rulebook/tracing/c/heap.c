/* A game that is left at a bug frees nothing, and one with a bug may write to what it has freed.
 * In a heap of its own, neither can affect the next message. */
#include <string.h>
#include <sys/mman.h>

#include "tracer.h"

enum { SMALLEST_ORDER = 5, ORDERS = 64, KEPT_BYTES = 1 << 24 };

struct Block {
  struct Block *next_free;
  size_t order; /* It has 2^order bytes, this header included. */
};

static struct {
  char *start;
  size_t limit, used, touched;
  struct Block *free[ORDERS];
} heap;

bool heap_open(size_t limit) {
  heap.limit = limit;
  heap.start =
      mmap(NULL, limit, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return heap.start != MAP_FAILED;
}

void heap_reset(void) {
  if (heap.touched > KEPT_BYTES) {
    madvise(heap.start, heap.touched, MADV_DONTNEED);
    dfsan_set_label(0, heap.start, heap.touched);
    heap.touched = 0;
  }
  heap.used = 0;
  memset(heap.free, 0, sizeof heap.free);
}

void *gf_taint_malloc(size_t size) {
  if (size > heap.limit) stop_game(STOP_MEMORY, "the game ran out of memory");
  size_t order = SMALLEST_ORDER;
  while (((size_t)1 << order) < size + sizeof(struct Block)) order++;
  size_t bytes = (size_t)1 << order;
  struct Block *block = heap.free[order];
  if (block) {
    heap.free[order] = block->next_free;
  } else {
    if (bytes > heap.limit - heap.used) stop_game(STOP_MEMORY, "the game ran out of memory");
    block = (struct Block *)(heap.start + heap.used);
    heap.used += bytes;
  }
  if ((char *)block < heap.start + heap.touched) {
    memset(block, 0, bytes);
    dfsan_set_label(0, block, bytes);
  }
  if (heap.used > heap.touched) heap.touched = heap.used;
  block->order = order;
  return block + 1;
}

void gf_taint_free(void *memory) {
  if (!memory) return;
  struct Block *block = (struct Block *)memory - 1;
  if (block->order < SMALLEST_ORDER || block->order >= ORDERS) {
    stop_game(STOP_CRASH, "memory was freed twice, or was overwritten");
  }
  block->next_free = heap.free[block->order];
  heap.free[block->order] = block;
  block->order = 0;
}

void *__real_realloc(void *memory, size_t size);
void dfsan_mem_shadow_transfer(void *to, const void *from, size_t size);

/* rlc's own library grows a game's strings. */
void *__wrap_realloc(void *memory, size_t size) {
  if ((uintptr_t)memory - (uintptr_t)heap.start >= heap.limit) return __real_realloc(memory, size);
  size_t room = ((size_t)1 << ((struct Block *)memory - 1)->order) - sizeof(struct Block);
  if (size <= room) return memory;
  void *larger = gf_taint_malloc(size);
  memcpy(larger, memory, room);
  dfsan_mem_shadow_transfer(larger, memory, room);
  gf_taint_free(memory);
  return larger;
}
