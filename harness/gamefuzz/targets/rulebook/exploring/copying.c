#include "copying.h"

#include <stdlib.h>
#include <string.h>

#include "values.h"

/* Returns the bytes of the heap that the value holds. If it `detaches`, it also replaces each block
 * by a copy. RL keeps a vector's spare elements constructed, so those count like the others. */
static size_t visit_blocks(struct Value value, bool detaches) {
  const struct Layout *layout = value.layout;
  size_t bytes = 0;
  bool is_dict = is_dict_entries(layout);
  if (layout->kind != KIND_VECTOR && layout->kind != KIND_STRING && !is_dict) {
    for (int64_t index = 0, count = part_count(value); index < count; index++) {
      struct Value inner = part(value, index);
      if (inner.layout->has_heap) bytes += visit_blocks(inner, detaches);
    }
    return bytes;
  }
  struct Container *owner = container(value);
  if (!owner->capacity) return 0;
  const struct Layout *element = layout->fields->layout;
  bytes = owner->capacity * element->size;
  if (detaches) owner->elements = memcpy(allocated(malloc(bytes)), owner->elements, bytes);
  for (int64_t index = 0; element->has_heap && index < owner->capacity; index++) {
    struct Value inner = part(value, index);
    if (!is_dict || is_occupied(inner.at)) {
      bytes += visit_blocks(inner, detaches);
    } else if (detaches) {
      memset(inner.at, 0, element->size); /* A Dict drops even the entries that it does not use. */
    }
  }
  return bytes + BLOCK_OVERHEAD_BYTES;
}

void copying_detach(int64_t *frame) { visit_blocks(frame_at(frame), true); }

size_t copying_heap_bytes(const int64_t *frame) {
  return gf_frame_layout->has_heap ? visit_blocks(frame_at(frame), false) : 0;
}
