// The parts of the library that is preloaded into a program. None of them takes a lock of its own,
// so threads, signal handlers and forked children may all call a hooked function at any time.
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "record.h"

static inline uint64_t mix(uint64_t hash, uint64_t value) {
  hash = (hash ^ value) * 0x9e3779b97f4a7c15;
  return hash ^ (hash >> 29);
}

// shadow.c

// 0 for an untainted byte, or else 1 more than the offset in the message that the byte came from.
typedef uint16_t Label;

// The labels from an address up to the end of its page, or NULL if that page has none. Sets `size`
// to how many of the bytes asked for lie in that page.
Label* shadow_page(const void* address, size_t* size);
void shadow_label(const void* address, size_t size, size_t offset);
void shadow_clear(const void* address, size_t size);
void shadow_copy(const void* to, const void* from, size_t size);

// unwind.c

// The registers from which a call's callers can be found.
struct Frame {
  uintptr_t pc, sp, bp;
};

struct Place {
  const char* module;  // The file's name without its folder, or NULL if no module has the address.
  uintptr_t offset;
};

struct Place place_of(uintptr_t address);
// Moves to the caller's frame, or returns false at the end of the stack.
bool unwind(struct Frame* frame);
// A hash of each frame's module and offset, so it is the same wherever the modules are loaded.
uint64_t backtrace_id(struct Frame frame);

// taint.c

struct Bytes {
  const void* start;
  size_t size;
};
#define BYTES(start, size) ((struct Bytes){(start), (size)})
#define NO_BYTES BYTES(NULL, 0)

// The tainted bytes of a call, as runs of consecutive offsets in the message.
struct Taint {
  size_t runs;
  uint64_t value, offsets;  // Hashes of the bytes, and of where they came from.
  struct Flow* flows;       // If set, the first `room` runs are written there.
  size_t room;
};

// Must come before the first add_taint().
void hash_message(void);
// Returns whether any byte of the argument is tainted.
bool add_taint(struct Taint* taint, struct Bytes argument);

// flows.c

struct Site {
  const char* function;
  struct Frame caller;
};

extern struct Record* record;
extern atomic_bool has_message;
extern _Thread_local bool is_in_tracer;

static inline bool is_tracing(void) { return has_message && !is_in_tracer; }

// Labels a buffer that holds the start of the message, and starts tracing.
void taint_received(struct Bytes buffer, size_t offset);
// Records the call if either argument holds tainted bytes.
void trace_call(struct Site site, enum Use use, struct Bytes first, struct Bytes second);
// Records a copy and moves its labels. The source must still hold its bytes.
void trace_copy(struct Site site, const void* to, const void* from, size_t size);

// The hooks.

void* next_definition(const char* name);

// Defines the function that a program gets in place of the C library's. The assembler's name keeps
// it apart from what the headers declare, and from the macros in them.
#define HOOK(type, name, ...)                                                          \
  static type (*_Atomic real_##name)(__VA_ARGS__) __attribute__((unused));             \
  __attribute__((visibility("default"))) type hook_##name(__VA_ARGS__) __asm__(#name); \
  type hook_##name(__VA_ARGS__)

// The function that a hook stands in for.
#define REAL(name) \
  (real_##name ? real_##name : (real_##name = (__typeof__(&hook_##name))next_definition(#name)))

// The call of the hook in which this is written.
#define SITE                                                                     \
  ((struct Site){__func__ + sizeof "hook_" - 1,                                  \
                 {(uintptr_t)__builtin_return_address(0),                        \
                  (uintptr_t)__builtin_frame_address(0) + 2 * sizeof(uintptr_t), \
                  *(uintptr_t*)__builtin_frame_address(0)}})

// strlen and strnlen, without tracing.
size_t length(const char* text);
size_t bounded_length(const char* text, size_t most);
#define TEXT(text) BYTES((text), length(text))
