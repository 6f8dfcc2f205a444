// Hooks the functions that copy, overwrite or free memory, which are those that move labels.
#include <malloc.h>
#include <string.h>

#include "library.h"

// Each family has a plain form, and a fortified one that also takes the target's size.
#define COPY_HOOKS(type, name, parameters, arguments, trace) \
  HOOK(type, name, parameters) {                             \
    if (is_tracing()) trace(SITE, arguments);                \
    return REAL(name)(arguments);                            \
  }                                                          \
  HOOK(type, __##name##_chk, parameters, size_t bound) {     \
    if (is_tracing()) trace(SITE, arguments);                \
    return REAL(__##name##_chk)(arguments, bound);           \
  }
#define LIST(...) __VA_ARGS__
#define SIZED_HOOKS(name, trace)                                                               \
  COPY_HOOKS(char*, name, LIST(char* to, const char* from, size_t size), LIST(to, from, size), \
             trace)
#define TEXT_HOOKS(name, trace) \
  COPY_HOOKS(char*, name, LIST(char* to, const char* from), LIST(to, from), trace)

static void copy_text(struct Site site, char* to, const char* from) {
  size_t size = length(from);
  trace_copy(site, to, from, size);
  shadow_clear(to + size, 1);
}

static void copy_padded(struct Site site, char* to, const char* from, size_t room) {
  size_t size = bounded_length(from, room);
  trace_copy(site, to, from, size);
  shadow_clear(to + size, room - size);
}

static void append(struct Site site, char* to, const char* from) {
  copy_text(site, to + length(to), from);
}

static void append_some(struct Site site, char* to, const char* from, size_t most) {
  trace_copy(site, to + length(to), from, bounded_length(from, most));
}

SIZED_HOOKS(memcpy, trace_copy)
SIZED_HOOKS(memmove, trace_copy)
SIZED_HOOKS(mempcpy, trace_copy)
SIZED_HOOKS(strncpy, copy_padded)
SIZED_HOOKS(stpncpy, copy_padded)
SIZED_HOOKS(strncat, append_some)
TEXT_HOOKS(strcpy, copy_text)
TEXT_HOOKS(stpcpy, copy_text)
TEXT_HOOKS(strcat, append)

HOOK(char*, strdup, const char* from) {
  char* copy = REAL(strdup)(from);
  if (is_tracing() && copy) copy_text(SITE, copy, from);
  return copy;
}

HOOK(char*, strndup, const char* from, size_t most) {
  char* copy = REAL(strndup)(from, most);
  if (is_tracing() && copy) trace_copy(SITE, copy, from, length(copy));
  return copy;
}

HOOK(void*, memset, void* to, int byte, size_t size) {
  void* result = REAL(memset)(to, byte, size);
  if (is_tracing()) shadow_clear(to, size);
  return result;
}

HOOK(void*, __memset_chk, void* to, int byte, size_t size, size_t bound) {
  void* result = REAL(__memset_chk)(to, byte, size, bound);
  if (is_tracing()) shadow_clear(to, size);
  return result;
}

HOOK(void, free, void* block) {
  if (is_tracing() && block) shadow_clear(block, malloc_usable_size(block));
  REAL(free)(block);
}

// The old block's labels must move before it is freed, when another thread may get it. So a block
// that grows is always moved. This is no copy of the program's, and is not recorded as a call.
HOOK(void*, realloc, void* block, size_t size) {
  if (!is_tracing() || !block) return REAL(realloc)(block, size);
  size_t held = malloc_usable_size(block);
  if (size && size <= held) return block;
  void* moved = size ? malloc(size) : NULL;
  if (size && !moved) return NULL;
  if (moved) {
    REAL(memcpy)(moved, block, held);
    shadow_copy(moved, block, held);
  }
  hook_free(block);
  return moved;
}
