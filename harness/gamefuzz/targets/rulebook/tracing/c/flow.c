/* The probes. DataFlowSanitizer calls `__dfsw_NAME` with the label of each argument added. */
#include <string.h>

#include "random.h"
#include "tracer.h"

enum { DISTINCT_FRAMES = 64, DEEPEST_CALL = 200000, OPERANDS = 4, NO_FUNCTION = -1 };
enum { FIRST_SLOTS = 1024 };
enum Use { COMPARED, INDEXED, READ, WRITTEN };
/* A leaf's words: its uses, what it was compared with, and a bit for each function. */
enum { LEAF_USES, LEAF_OPERAND_COUNT, LEAF_OPERANDS, LEAF_FUNCTIONS = LEAF_OPERANDS + OPERANDS };

struct Entry {
  int64_t first, second; /* The key. */
  int64_t function, count, labels, pass;
};
enum { ENTRY_WORDS = sizeof(struct Entry) / sizeof(int64_t) };

/* Numbers pairs of words in the order in which they are first seen. */
struct Table {
  struct Words entries, slots;
};

/* A backtrace is a parent backtrace (or -1) and a site. A value is a backtrace and 64 bits. */
static struct Table backtraces, values;
static struct Words leaves, details;

static struct {
  int64_t site, function, backtrace;
} frames[DISTINCT_FRAMES];

static struct {
  int64_t depth, numbered; /* Frames get their backtrace only when a label turns up. */
  int64_t steps, pass, muted;
  size_t first_leaf, leaf_words;
  bool chosen, in_action, detailed;
} flow;

static int64_t size_of(const struct Table *table) { return table->entries.size / ENTRY_WORDS; }

static struct Entry *entry(const struct Table *table, int64_t number) {
  return (struct Entry *)table->entries.at + number;
}

static int64_t *slot_of(const struct Table *table, int64_t first, int64_t second) {
  for (uint64_t index = random_mix(random_mix(first) + second);; index++) {
    int64_t *slot = table->slots.at + (index & (table->slots.size - 1));
    if (!*slot) return slot;
    const struct Entry *found = entry(table, *slot - 1);
    if (found->first == first && found->second == second) return slot;
  }
}

static int64_t number_of(struct Table *table, int64_t first, int64_t second) {
  int64_t size = size_of(table);
  if (2 * (size_t)size >= table->slots.size) {
    size_t slots = size ? 2 * table->slots.size : FIRST_SLOTS;
    table->slots.size = 0;
    words_add(&table->slots, slots);
    for (int64_t old = 0; old < size; old++) {
      *slot_of(table, entry(table, old)->first, entry(table, old)->second) = old + 1;
    }
  }
  int64_t *slot = slot_of(table, first, second);
  if (!*slot) {
    *(struct Entry *)words_add(&table->entries, ENTRY_WORDS) =
        (struct Entry){.first = first, .second = second, .function = NO_FUNCTION};
    *slot = size + 1;
  }
  return *slot - 1;
}

void flow_open(int64_t functions) { flow.leaf_words = LEAF_FUNCTIONS + (functions + 63) / 64; }

void flow_start_message(size_t count, bool detailed) {
  backtraces.entries.size = backtraces.slots.size = values.entries.size = values.slots.size = 0;
  leaves.size = details.size = 0;
  words_add(&leaves, count * flow.leaf_words);
  flow.detailed = detailed;
}

void flow_start_pass(size_t first_leaf) {
  flow.first_leaf = first_leaf;
  flow.pass++;
}

void flow_start_move(int64_t steps) {
  flow.steps = steps;
  flow.depth = flow.numbered = flow.muted = 0;
  flow.chosen = flow.in_action = false;
}

void flow_record(void) { flow.chosen = true; }

static int64_t *leaf_of(int label) {
  return leaves.at + (flow.first_leaf + label) * flow.leaf_words;
}

#define EACH_LABEL(label, labels) \
  for (int rest = (labels), label; rest && (label = __builtin_ctz(rest), 1); rest &= rest - 1)

/* A function counts for a leaf if it, or one that it called, touched the leaf's data. */
void flow_end_pass(void) {
  for (int64_t number = size_of(&backtraces) - 1; number >= 0; number--) {
    struct Entry *frame = entry(&backtraces, number);
    if (frame->first >= 0) entry(&backtraces, frame->first)->labels |= frame->labels;
    if (frame->function != NO_FUNCTION) {
      EACH_LABEL(label, frame->labels) {
        leaf_of(label)[LEAF_FUNCTIONS + frame->function / 64] |= UINT64_C(1)
                                                                 << frame->function % 64;
      }
    }
    frame->labels = 0;
  }
}

void flow_write(struct Words *reply) {
  words_add_section(reply, leaves.at, leaves.size);
  size_t start = reply->size;
  words_push(reply, 0);
  for (int64_t number = 0; number < size_of(&backtraces); number++) {
    if (entry(&backtraces, number)->count) words_push(reply, entry(&backtraces, number)->count);
  }
  reply->at[start] = reply->size - start - 1;
  words_push(reply, flow.detailed ? 2 * size_of(&backtraces) : 0);
  for (int64_t number = 0; flow.detailed && number < size_of(&backtraces); number++) {
    words_push(reply, entry(&backtraces, number)->first);
    words_push(reply, entry(&backtraces, number)->second);
  }
  words_add_section(reply, details.at, details.size);
}

/* Calls and loops. */

void gf_taint_step(void) {
  if (--flow.steps < 0) stop_game(STOP_HANG, "a move did not end");
}

void gf_taint_enter(int64_t site, int64_t function) {
  gf_taint_step();
  if (flow.depth < DISTINCT_FRAMES) {
    frames[flow.depth].site = site;
    frames[flow.depth].function = function;
  }
  if (++flow.depth > DEEPEST_CALL) stop_game(STOP_CRASH, "stack overflow");
}

void gf_taint_leave(void) {
  if (--flow.depth < flow.numbered) flow.numbered = flow.depth;
}

void gf_taint_begin(int64_t site, int64_t function) {
  flow.in_action = flow.chosen;
  gf_taint_enter(site, function);
}

void gf_taint_end(void) {
  flow.in_action = false;
  gf_taint_leave();
}

void gf_taint_mute(void) { flow.muted++; }
void gf_taint_unmute(void) { flow.muted--; }

/* Data. */

static bool counts(int labels) { return labels && flow.in_action && !flow.muted; }

static int64_t touch(int labels) {
  int64_t depth = flow.depth < DISTINCT_FRAMES ? flow.depth : DISTINCT_FRAMES;
  for (; flow.numbered < depth; flow.numbered++) {
    int64_t parent = flow.numbered ? frames[flow.numbered - 1].backtrace : -1;
    int64_t number = number_of(&backtraces, parent, frames[flow.numbered].site);
    entry(&backtraces, number)->function = frames[flow.numbered].function;
    frames[flow.numbered].backtrace = number;
  }
  entry(&backtraces, frames[depth - 1].backtrace)->labels |= labels;
  return frames[depth - 1].backtrace;
}

static void see(int64_t site, enum Use use, int64_t bits, int labels) {
  int64_t frame = touch(labels);
  if (site < 0) return;
  int64_t backtrace = number_of(&backtraces, frame, site);
  int64_t number = number_of(&values, backtrace, bits);
  struct Entry *value = entry(&values, number);
  if (!value->pass) entry(&backtraces, backtrace)->count++;
  if (value->pass != flow.pass) value->labels = 0;
  value->pass = flow.pass;
  EACH_LABEL(label, labels & ~value->labels) {
    leaf_of(label)[LEAF_USES] |= 1 << use;
    if (!flow.detailed) continue;
    words_push(&details, flow.first_leaf + label);
    words_push(&details, backtrace);
    words_push(&details, bits);
  }
  value->labels |= labels;
}

static void note_operand(int64_t operand, int labels) {
  EACH_LABEL(label, labels) {
    int64_t *leaf = leaf_of(label), known = 0;
    while (known < leaf[LEAF_OPERAND_COUNT] && leaf[LEAF_OPERANDS + known] != operand) known++;
    if (known < leaf[LEAF_OPERAND_COUNT] || known == OPERANDS) continue;
    leaf[LEAF_OPERANDS + leaf[LEAF_OPERAND_COUNT]++] = operand;
  }
}

void __dfsw_gf_taint_value(int64_t site, int64_t use, int64_t bits, dfsan_label, dfsan_label,
                           dfsan_label labels) {
  if (counts(labels)) see(site, use, bits, labels);
}

void __dfsw_gf_taint_compare(int64_t site, int64_t left, int64_t right, dfsan_label,
                             dfsan_label left_labels, dfsan_label right_labels) {
  if (!counts(left_labels | right_labels)) return;
  if (left_labels) see(site, COMPARED, left, left_labels);
  if (right_labels) see(site, COMPARED, right, right_labels);
  note_operand(right, left_labels & ~right_labels);
  note_operand(left, right_labels & ~left_labels);
}

/* Addresses differ from run to run, so they are no values. */
static bool is_address(int64_t bits) { return bits >= 0x500000000000 && bits < 0x800000000000; }

void gf_taint_copy(int64_t site, int64_t use, const char *from, size_t size) {
  if (!flow.in_action || !counts(dfsan_read_label(from, size))) return;
  for (size_t offset = 0; offset < size; offset += sizeof(int64_t)) {
    size_t width = size - offset < sizeof(int64_t) ? size - offset : sizeof(int64_t);
    int64_t bits = 0;
    memcpy(&bits, from + offset, width);
    if (width == 1) bits = (int8_t)bits;
    int labels = dfsan_read_label(from + offset, width);
    if (labels) see(is_address(bits) ? -1 : site, use, bits, labels);
  }
}

/* rlc's own library is not instrumented, so these two pass the label on themselves. */

void rl_sqrt__double_r_double(double *root, double *square);
void rl_is_alphanumeric__int8_t_r_bool(bool *result, int8_t *character);

void __dfsw_rl_sqrt__double_r_double(double *root, double *square, dfsan_label, dfsan_label) {
  rl_sqrt__double_r_double(root, square);
  dfsan_set_label(dfsan_read_label(square, sizeof *square), root, sizeof *root);
}

void __dfsw_rl_is_alphanumeric__int8_t_r_bool(bool *result, int8_t *character, dfsan_label,
                                              dfsan_label) {
  rl_is_alphanumeric__int8_t_r_bool(result, character);
  dfsan_set_label(dfsan_read_label(character, 1), result, 1);
}
