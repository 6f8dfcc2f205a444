/* Shortens libFuzzer's start-up, most of which is page faults as it clears a 20 MB table.
 *
 * Only an allocation of that size gets huge pages. Giving them to the whole heap could put
 * the cost of clearing one on the trial's clock.
 *
 * It wraps malloc rather than operator new. libFuzzer has a private new and delete, and
 * AddressSanitizer refuses memory that comes from its own new and goes back to that delete.
 */
#include <stddef.h>
#include <stdint.h>
#include <sys/mman.h>

enum { PAGE_BYTES = 4096, HUGE_ALLOCATION_BYTES = 16 << 20 };

void *__real_malloc(size_t size);

void *__wrap_malloc(size_t size) {
  if (size < HUGE_ALLOCATION_BYTES) return __real_malloc(size);
  char *memory = __real_malloc(size);
  size_t to_next_page = -(uintptr_t)memory % PAGE_BYTES;
  if (memory) madvise(memory + to_next_page, size - to_next_page, MADV_HUGEPAGE);
  return memory;
}
