#include "reading.h"

#include <stdlib.h>
#include <string.h>

#include "explore.h"
#include "random.h"
#include "values.h"

/* A container gets its slots in runs of about RUN_SLOTS, or of one element if that takes more. */
enum { RUN_SLOTS = 16, MOST_RUNS = 64 };
enum { MOST_READ_SLOTS = GF_MOST_SLOTS - 1 }; /* One is left for the hash. */

/* A layout is flattened once into a plan, so that neighbours are read together. */
struct Plan {
  struct Step *steps;
  int step_count, slots;
};

struct Step {
  enum { STEP_WORDS, STEP_BYTES, STEP_CONTAINER, STEP_ALTERNATIVE, STEP_HASH } kind;
  int slots;
  size_t offset;
  const struct Layout *layout;
  struct Plan *inner; /* Of a container's element, or of each option. */
};

static struct {
  struct Plan plan;
  int64_t *values;
  int slots, hash_slot;
  uint64_t hash;
  /* By the slot of a container or an alternative: where each of its runs or options starts. */
  uint16_t *starts[GF_MOST_SLOTS];
} reader;

/* Planning. */

static int64_t slots_of(const struct Layout *layout) {
  if (layout->kind == KIND_ARRAY) return layout->end * slots_of(layout->fields->layout);
  int64_t slots = layout->kind != KIND_CLASS;
  for (int index = 0; layout->kind == KIND_CLASS && index < layout->field_count; index++) {
    slots += slots_of(layout->fields[index].layout);
  }
  return slots;
}

static void add_step(struct Plan *plan, struct Step step) {
  plan->slots += step.slots;
  if (plan->step_count && step.kind <= STEP_BYTES) {
    struct Step *last = &plan->steps[plan->step_count - 1];
    if (last->kind == step.kind && last->offset + last->slots * step.layout->size == step.offset) {
      last->slots += step.slots;
      return;
    }
  }
  plan->steps = allocated(realloc(plan->steps, ++plan->step_count * sizeof step));
  plan->steps[plan->step_count - 1] = step;
}

static void plan_value(struct Plan *plan, const struct Layout *layout, size_t offset) {
  struct Step step = {layout->size == 1 ? STEP_BYTES : STEP_WORDS, 1, offset, layout, NULL};
  const struct Field *fields = layout->fields;
  if (layout->kind == KIND_CLASS) {
    for (int index = 0; index < layout->field_count; index++) {
      plan_value(plan, fields[index].layout, offset + fields[index].offset);
    }
  } else if (plan->slots + slots_of(layout) > MOST_READ_SLOTS) {
    add_step(plan, (struct Step){STEP_HASH, 0, offset, layout, NULL});
  } else if (layout->kind == KIND_ARRAY) {
    for (int64_t index = 0; index < layout->end; index++) {
      plan_value(plan, fields->layout, offset + index * fields->layout->size);
    }
  } else if (layout->kind != KIND_ENUM && layout->field_count) {
    step.kind = layout->kind == KIND_ALTERNATIVE ? STEP_ALTERNATIVE : STEP_CONTAINER;
    step.inner = allocated(calloc(layout->field_count, sizeof *step.inner));
    for (int index = 0; index < layout->field_count; index++) {
      plan_value(&step.inner[index], fields[index].layout, 0);
    }
    add_step(plan, step);
  } else if (layout->kind != KIND_LITERAL && layout->kind != KIND_POINTER) {
    add_step(plan, step);
  }
}

/* Reading. */

static int64_t element_count(struct Value value) {
  return is_dict_entries(value.layout) ? container(value)->capacity : part_count(value);
}

static bool is_unused(struct Value owner, struct Value element) {
  return is_dict_entries(owner.layout) && !is_occupied(element.at);
}

static void hash_word(uint64_t word) { reader.hash = random_mix(reader.hash ^ word) + 1; }

static void hash_value(struct Value value) {
  const struct Layout *layout = value.layout;
  if (layout->kind == KIND_LITERAL) return;
  if (!layout->field_count || layout->kind == KIND_ENUM) {
    if (layout->is_flat) hash_word(layout->size == 1 ? *value.at : integer(value));
    return;
  }
  int64_t count = element_count(value);
  hash_word(layout->kind == KIND_ALTERNATIVE ? *option_number(value) : count);
  for (int64_t index = 0; index < count; index++) {
    if (!is_unused(value, part(value, index))) hash_value(part(value, index));
  }
}

static int new_slots(int count) {
  memset(reader.values + reader.slots, 0, count * sizeof *reader.values);
  reader.slots += count;
  return reader.slots - count;
}

/* The first slot of one of the `runs` that belong to this slot, or 0 if there is no room for it. */
static int run_start(int owner, int run, int runs, int slots) {
  if (!reader.starts[owner]) reader.starts[owner] = allocated(calloc(runs, sizeof(uint16_t)));
  uint16_t *start = &reader.starts[owner][run];
  if (!*start && reader.slots + slots <= MOST_READ_SLOTS) *start = new_slots(slots);
  return *start;
}

static inline void read_run(const struct Step *step, const uint8_t *at, int64_t count, int slot) {
  int64_t *restrict values = reader.values + slot;
  if (step->kind == STEP_BYTES) {
    for (int64_t index = 0; index < count; index++) values[index] = (int8_t)at[index];
  } else if (count == 1) {
    memcpy(values, at, sizeof *values);
  } else {
    memcpy(values, at, count * sizeof *values);
  }
}

static void read_plan(const struct Plan *plan, uint8_t *at, int slot);

static void read_container(const struct Plan *plan, struct Value value, int slot) {
  int64_t count = element_count(value), done = 0;
  reader.values[slot] = count;
  if (!plan->step_count) return;
  const struct Step *first = plan->steps;
  size_t element_size = value.layout->fields->layout->size;
  bool is_row = first->kind <= STEP_BYTES && first->slots * first->layout->size == element_size;
  int per_run = plan->slots && plan->slots < RUN_SLOTS ? RUN_SLOTS / plan->slots : 1;
  for (int run = 0; done < count && run < MOST_RUNS; run++) {
    int start = run_start(slot, run, MOST_RUNS, per_run * plan->slots);
    if (!start) break;
    int64_t length = count - done < per_run ? count - done : per_run;
    if (is_row) read_run(first, part(value, done).at, length * plan->slots, start);
    for (int index = 0; !is_row && index < length; index++) {
      struct Value element = part(value, done + index);
      if (!is_unused(value, element)) read_plan(plan, element.at, start + index * plan->slots);
    }
    done += length;
  }
  for (; done < count; done++) {
    if (!is_unused(value, part(value, done))) hash_value(part(value, done));
  }
}

static void read_alternative(const struct Plan *plans, struct Value value, int slot) {
  if (!part_count(value)) return;
  int option = reader.values[slot] = *option_number(value);
  int start = run_start(slot, option, value.layout->field_count, plans[option].slots);
  start ? read_plan(&plans[option], value.at, start) : hash_value(value);
}

static void read_plan(const struct Plan *plan, uint8_t *at, int slot) {
  for (const struct Step *step = plan->steps; step < plan->steps + plan->step_count; step++) {
    struct Value value = {step->layout, at + step->offset, NULL};
    if (step->kind <= STEP_BYTES) {
      read_run(step, value.at, step->slots, slot);
    } else if (step->kind == STEP_CONTAINER) {
      read_container(step->inner, value, slot);
    } else if (step->kind == STEP_ALTERNATIVE) {
      reader.values[slot] = -1;
      read_alternative(step->inner, value, slot);
    } else {
      hash_value(value);
    }
    slot += step->slots;
  }
}

size_t reading_of(const int64_t *frame, int64_t *values) {
  if (!reader.slots) {
    plan_value(&reader.plan, gf_frame_layout, 0);
    reader.slots = reader.plan.slots;
  }
  int fixed = reader.plan.slots;
  if (reader.slots > fixed) memset(values + fixed, 0, (reader.slots - fixed) * sizeof *values);
  reader.values = values;
  reader.hash = 0;
  read_plan(&reader.plan, (uint8_t *)frame, 0);
  if (reader.hash) {
    if (!reader.hash_slot) reader.hash_slot = new_slots(1);
    values[reader.hash_slot] = reader.hash;
  }
  return reader.slots;
}
