/* Walks the values within a frame, by its layout. */
#ifndef GAMEFUZZ_VALUES_H_
#define GAMEFUZZ_VALUES_H_

#include "driver.h"
#include "frame.h"

/* The fields of a Vector, which a String wraps. A Dict starts with the same three. */
struct Container {
  uint8_t *elements;
  int64_t size, capacity;
};

/* A value somewhere in the frame. */
struct Value {
  const struct Layout *layout;
  uint8_t *at;
  const struct Field *field; /* How its owner describes it. */
};

static inline struct Value frame_at(const void *frame) {
  return (struct Value){gf_frame_layout, (uint8_t *)frame, NULL};
}

static inline void *allocated(void *memory) {
  if (!memory) gf_refuse("out of memory");
  return memory;
}

static inline int64_t integer(struct Value value) { return *(int64_t *)value.at; }
static inline struct Container *container(struct Value value) {
  return (struct Container *)value.at;
}

static inline int64_t *option_number(struct Value value) {
  return (int64_t *)(value.at + value.layout->size) - 1;
}

/* How many values lie directly within this one. */
static inline int64_t part_count(struct Value value) {
  switch (value.layout->kind) {
    case KIND_CLASS:
      return value.layout->field_count;
    case KIND_ARRAY:
      return value.layout->end;
    case KIND_ALTERNATIVE: /* A class's own `init` may have left it without an option. */
      return (uint64_t)*option_number(value) < (uint64_t)value.layout->field_count;
    case KIND_VECTOR:
    case KIND_STRING:
      return container(value)->size;
    default:
      return 0;
  }
}

static inline struct Value part(struct Value value, int64_t index) {
  const struct Field *field = value.layout->fields;
  uint8_t *at = value.at;
  switch (value.layout->kind) {
    case KIND_CLASS:
      field += index;
      at += field->offset;
      break;
    case KIND_ALTERNATIVE:
      field += *option_number(value);
      break;
    case KIND_ARRAY:
      at += index * field->layout->size;
      break;
    default:
      at = container(value)->elements + index * field->layout->size;
  }
  return (struct Value){field->layout, at, field};
}

/* Whether this is the pointer to a Dict's entries, which are as many as its capacity. */
static inline bool is_dict_entries(const struct Layout *layout) {
  return layout->kind == KIND_POINTER && layout->field_count;
}

/* An entry starts with this flag. Without it, the rest is stray memory. */
static inline bool is_occupied(const uint8_t *entry) { return *entry; }

#endif
