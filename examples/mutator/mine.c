/* A mutator that makes long inputs early: one time in four, it repeats the whole input. */
#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum { REPEAT_ONE_IN = 4 };

/* libFuzzer's own mutator. */
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
  if (seed % REPEAT_ONE_IN || size == 0 || 2 * size > max_size) {
    return LLVMFuzzerMutate(data, size, max_size);
  }
  memcpy(data + size, data, size);
  return 2 * size;
}
