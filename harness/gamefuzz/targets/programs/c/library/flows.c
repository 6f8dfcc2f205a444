// Writes to the record each call whose arguments hold, or should hold, tainted bytes.
#include <string.h>

#include "library.h"

enum {
  SHORTEST_SIGHTING = 4,  // A shorter argument occurs in the message by chance too often.
  PREFIX_SLOTS = 1 << 16,
  FIRST_CALL_SLOTS = 1 << 13,
  LATER_CALL_SLOTS = 2 * MOST_FLOWS,
  CALL_PROBES = 16,
  PAGE_SLOTS = 1 << 10,
  PAGE_SHIFT = 12,
  ARGUMENTS = 2,
};

atomic_bool has_message;
_Thread_local bool is_in_tracer;

// Whether some four bytes of the message have each hash, which spares most searches of it.
static bool prefixes[PREFIX_SLOTS];

static bool* prefix_slot(const uint8_t* bytes) {
  uint32_t word;
  __builtin_memcpy(&word, bytes, sizeof word);
  return &prefixes[mix(0, word) % PREFIX_SLOTS];
}

void taint_received(struct Bytes buffer, size_t offset) {
  hash_message();
  for (size_t at = 0; at + SHORTEST_SIGHTING <= record->message_size; at++) {
    *prefix_slot(record->message + at) = true;
  }
  shadow_label(buffer.start, buffer.size, offset);
  record->is_received = has_message = true;
}

// Whether an address is in a module's own data, where the program's constants are.
static bool is_static(const void* address) {
  static _Atomic uintptr_t pages[PAGE_SLOTS];  // Twice a page's number, plus the answer.
  uintptr_t page = (uintptr_t)address >> PAGE_SHIFT, known = pages[page % PAGE_SLOTS];
  if (known / 2 != page) {
    pages[page % PAGE_SLOTS] = known = 2 * page + (place_of((uintptr_t)address).module != NULL);
  }
  return known % 2;
}

// Keeps a loop from filling the record with one call. gamefuzz drops the repeats that get through.
// The small table is enough for most messages, and spares them the large one's page faults.
static bool is_repeat(uint64_t call) {
  static _Atomic uint64_t first[FIRST_CALL_SLOTS], later[LATER_CALL_SLOTS];
  for (size_t probe = 0; probe < 2 * CALL_PROBES; probe++) {
    _Atomic uint64_t* slot = probe < CALL_PROBES ? &first[(call + probe) % FIRST_CALL_SLOTS]
                                                 : &later[(call + probe) % LATER_CALL_SLOTS];
    uint64_t present = *slot;
    if (!present && atomic_compare_exchange_strong(slot, &present, call)) return false;
    if (present == call) return true;
  }
  return false;
}

// Returns room for so many flows, or NULL if the record is full.
static struct Flow* reserve(size_t count) {
  if (record->flow_count > MOST_FLOWS) return NULL;
  size_t first = atomic_fetch_add(&record->flow_count, count);
  return first + count > MOST_FLOWS ? NULL : &record->flows[first];
}

static void write_call(struct Flow head, size_t runs, const struct Bytes arguments[ARGUMENTS]) {
  if (runs > UINT16_MAX) runs = UINT16_MAX;
  struct Taint taint = {.flows = reserve(runs), .room = runs};
  if (!taint.flows) return;
  taint.flows[0] = head;
  for (int at = 0; at < ARGUMENTS; at++) add_taint(&taint, arguments[at]);
  __atomic_store_n(&taint.flows[0].flows, runs, __ATOMIC_RELEASE);
}

static void write_loss(struct Site site, size_t start, size_t end) {
  uint64_t backtrace = backtrace_id(site.caller);
  if (is_repeat(mix(mix(~backtrace, start), end))) return;
  struct Flow* flow = reserve(1);
  if (!flow) return;
  *flow = (struct Flow){backtrace, .start = start, .end = end, .use = USE_LOST};
  __atomic_store_n(&flow->flows, 1, __ATOMIC_RELEASE);
}

// An untainted argument that occurs in the message has probably lost its taint to inlined code.
// Returns whether it got the taint back.
static bool sight(struct Site site, struct Bytes argument) {
  if (argument.size < SHORTEST_SIGHTING || argument.size > record->message_size ||
      !*prefix_slot(argument.start) || is_static(argument.start)) {
    return false;
  }
  const uint8_t* found =
      memmem(record->message, record->message_size, argument.start, argument.size);
  if (!found) return false;
  size_t offset = found - record->message;
  if (record->mode != MODE_RETAINT) {
    write_loss(site, offset, offset + argument.size);
    return false;
  }
  shadow_label(argument.start, argument.size, offset);
  return true;
}

void trace_call(struct Site site, enum Use use, struct Bytes first, struct Bytes second) {
  is_in_tracer = true;
  const struct Bytes arguments[ARGUMENTS] = {first, second};
  struct Bytes operand = NO_BYTES;
  struct Taint taint = {0};
  for (int at = 0; at < ARGUMENTS; at++) {
    struct Bytes each = arguments[at];
    if (!add_taint(&taint, each) && !(sight(site, each) && add_taint(&taint, each))) operand = each;
  }
  if (taint.runs) {
    if (operand.size > OPERAND_ROOM) operand.size = OPERAND_ROOM;
    uint64_t backtrace = backtrace_id(site.caller);
    uint64_t call = mix(backtrace, taint.offsets);
    for (size_t at = 0; at < operand.size; at++) {
      call = mix(call, ((const uint8_t*)operand.start)[at] + 1);
    }
    if (!is_repeat(call)) {
      struct Flow head = {backtrace, taint.value, .use = use, .operand_size = operand.size};
      memcpy(head.function, site.function, bounded_length(site.function, FUNCTION_ROOM));
      if (operand.size) memcpy(head.operand, operand.start, operand.size);
      write_call(head, taint.runs, arguments);
    }
  }
  is_in_tracer = false;
}

void trace_copy(struct Site site, const void* to, const void* from, size_t size) {
  if (size > UINT32_MAX) return;  // A negative size, on which the program is about to crash.
  trace_call(site, USE_COPIED, BYTES(from, size), NO_BYTES);
  shadow_copy(to, from, size);
}
