#include "frame.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "values.h"

int64_t *gf_frame;

static struct Value whole_frame(void) { return frame_at(gf_frame); }

/* Text, in the form that RL's own `print` has. */

static void print_value(FILE *out, struct Value value);

static void print_parts(FILE *out, struct Value value, const char *open, const char *close) {
  fputs(open, out);
  for (int64_t index = 0; index < part_count(value); index++) {
    struct Value inner = part(value, index);
    fprintf(out, "%s%s%s", index ? ", " : "", inner.field->name, *inner.field->name ? ": " : "");
    print_value(out, inner);
  }
  fputs(close, out);
}

static void print_value(FILE *out, struct Value value) {
  const struct Layout *layout = value.layout;
  switch (layout->kind) {
    case KIND_ENUM:
      if ((uint64_t)integer(value) < (uint64_t)layout->field_count) {
        fputs(layout->fields[integer(value)].name, out);
        break;
      }
      __attribute__((fallthrough));
    case KIND_INT:
      fprintf(out, "%" PRId64, integer(value));
      break;
    case KIND_BYTE:
      fprintf(out, "%d", *(int8_t *)value.at);
      break;
    case KIND_BOOL:
      fputs(*value.at ? "true" : "false", out);
      break;
    case KIND_FLOAT:
      fprintf(out, "%.15g", *(double *)value.at);
      break;
    case KIND_STRING:
      fprintf(out, "\"%.*s\"", (int)part_count(value), (char *)container(value)->elements);
      break;
    case KIND_LITERAL: /* Until it is assigned, it may point anywhere. */
    case KIND_POINTER:
      fputs("...", out);
      break;
    case KIND_ALTERNATIVE:
      if (!part_count(value)) break;
      fprintf(out, "%s ", part(value, 0).field->name);
      print_value(out, part(value, 0));
      break;
    case KIND_CLASS:
      print_parts(out, value, "{", "}");
      break;
    default:
      print_parts(out, value, "[", "]");
  }
}

char *frame_text(void) {
  char *text;
  size_t size;
  FILE *out = allocated(open_memstream(&text, &size));
  for (int64_t index = 1; index < part_count(whole_frame()); index++) {
    struct Value variable = part(whole_frame(), index);
    fprintf(out, "%s%s: ", index > 1 ? "\n" : "", variable.field->name);
    print_value(out, variable);
  }
  fclose(out);
  return text;
}

/* Ranges. */

static inline bool is_within_ranges(struct Value value);

/* The index of the first part that holds a BInt outside its range, or -1. */
static int64_t first_outside(struct Value value) {
  int64_t count = part_count(value);
  enum Kind kind = value.layout->kind;
  const struct Layout *element = value.layout->fields->layout;
  if ((kind == KIND_ARRAY || kind == KIND_VECTOR) && element->kind == KIND_INT && count > 0) {
    /* A row of BInts, such as a board or a deck, is most of what there is to check. */
    const int64_t *row = (int64_t *)part(value, 0).at;
    for (int64_t index = 0; index < count; index++) {
      if (row[index] < element->low || row[index] >= element->end) return index;
    }
    return -1;
  }
  for (int64_t index = 0; index < count; index++) {
    if (!is_within_ranges(part(value, index))) return index;
  }
  return -1;
}

static inline bool is_within_ranges(struct Value value) {
  const struct Layout *layout = value.layout;
  if (!layout->has_ranges) return true;
  if (layout->kind != KIND_INT) return first_outside(value) < 0;
  return integer(value) >= layout->low && integer(value) < layout->end;
}

char *frame_range_failure(void) {
  struct Value value = whole_frame();
  if (is_within_ranges(value)) return NULL;
  char *text;
  size_t size;
  FILE *out = allocated(open_memstream(&text, &size));
  for (const char *dot = ""; value.layout->kind != KIND_INT; dot = ".") {
    int64_t index = first_outside(value);
    struct Value inner = part(value, index);
    if (!*inner.field->name) {
      fprintf(out, "[%" PRId64 "]", index);
    } else if (value.layout->kind != KIND_ALTERNATIVE) {
      fprintf(out, "%s%s", dot, inner.field->name);
    }
    value = inner;
  }
  fprintf(out, " is %" PRId64 ", but a %s holds only %" PRId64 " to %" PRId64, integer(value),
          value.layout->name, value.layout->low, value.layout->end - 1);
  fclose(out);
  return text;
}

/* Snapshots. */

struct Span {
  void *at;
  size_t size;
};

/* The bytes of a value that are saved with it rather than with its parts. */
static struct Span own_bytes(struct Value value) {
  if (value.layout->is_flat) return (struct Span){value.at, value.layout->size};
  switch (value.layout->kind) {
    case KIND_ALTERNATIVE:
      return (struct Span){option_number(value), sizeof(int64_t)};
    case KIND_VECTOR:
    case KIND_STRING:
      return (struct Span){&container(value)->size, sizeof(int64_t)};
    case KIND_POINTER:
      return (struct Span){value.at, value.layout->size};
    default:
      return (struct Span){value.at, 0};
  }
}

static void save(struct Value value, struct Snapshot *snapshot) {
  struct Span own = own_bytes(value);
  if (snapshot->size + own.size >= snapshot->room) {
    snapshot->room = 2 * (snapshot->size + own.size) + 1;
    snapshot->bytes = allocated(realloc(snapshot->bytes, snapshot->room));
  }
  memcpy(snapshot->bytes + snapshot->size, own.at, own.size);
  snapshot->size += own.size;
  if (value.layout->is_flat) return;
  snapshot->has_pointer |= value.layout->kind == KIND_POINTER;
  for (int64_t index = 0, count = part_count(value); index < count; index++) {
    struct Value inner = part(value, index);
    if (!(snapshot->skips_tallies && inner.field->is_tally)) save(inner, snapshot);
  }
}

void frame_save(struct Snapshot *snapshot) {
  snapshot->size = 0;
  save(whole_frame(), snapshot);
}

/* Returns the first byte after those of this value. */
static const uint8_t *load(struct Value value, const uint8_t *bytes, bool skips_tallies) {
  enum Kind kind = value.layout->kind;
  struct Span own = own_bytes(value);
  memcpy(own.at, bytes, own.size);
  bytes += own.size;
  if (value.layout->is_flat) return bytes;
  int64_t count = part_count(value);
  if (kind == KIND_VECTOR || kind == KIND_STRING) {
    container(value)->capacity = count + 1;
    container(value)->elements = allocated(calloc(count + 1, value.layout->fields->layout->size));
  }
  for (int64_t index = 0; index < count; index++) {
    struct Value inner = part(value, index);
    if (!(skips_tallies && inner.field->is_tally)) bytes = load(inner, bytes, skips_tallies);
  }
  return bytes;
}

/* Frees the containers within a value. RL keeps their spare elements constructed too. */
static void free_containers(struct Value value) {
  bool is_container = value.layout->kind == KIND_VECTOR || value.layout->kind == KIND_STRING;
  int64_t count = is_container ? container(value)->capacity : part_count(value);
  for (int64_t index = 0; index < count; index++) {
    if (part(value, index).layout->has_heap) free_containers(part(value, index));
  }
  if (!is_container) return;
  if (count) free(container(value)->elements);
  /* When an alternative turns to a container, rlc drops whatever the union's bytes still say. */
  *container(value) = (struct Container){0};
}

void frame_load(const struct Snapshot *snapshot) {
  free_containers(whole_frame());
  load(whole_frame(), snapshot->bytes, snapshot->skips_tallies);
}

bool snapshots_equal(const struct Snapshot *one, const struct Snapshot *other) {
  return one->size == other->size && !memcmp(one->bytes, other->bytes, one->size);
}
