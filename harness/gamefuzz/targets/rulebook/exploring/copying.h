/* The memory that a frame holds on the heap: that of its vectors, strings and Dicts. */
#ifndef GAMEFUZZ_COPYING_H_
#define GAMEFUZZ_COPYING_H_

#include <stddef.h>
#include <stdint.h>

/* The most that malloc takes for a block, beyond its size. */
enum { BLOCK_OVERHEAD_BYTES = 32 };

/* Gives a frame that was copied byte by byte its own copy of all that it holds on the heap. */
void copying_detach(int64_t *frame);

size_t copying_heap_bytes(const int64_t *frame);

#endif
