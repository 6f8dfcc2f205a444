// Walks a stack by its unwind tables. backtrace() reads the tables again for every frame; here each
// return address is looked up once, and its frames then cost two loads.
#include <link.h>

#include "library.h"

enum {
  MOST_FRAMES = 256,
  RULE_SLOTS = 1 << 13,
  MOST_PROBES = 16,
  LARGEST_FRAME = 1 << 24,
};

// DWARF's numbers for the registers of x86-64.
enum { DWARF_BP = 6, DWARF_SP = 7, DWARF_RETURN = 16, DWARF_COLUMNS = 18 };
enum { SAVED_AT_OFFSET = 1 };

// What libgcc's __frame_state_for() fills in. The layout is part of its ABI.
struct FrameState {
  void *cfa, *eh_ptr;
  long cfa_offset, args_size;
  long offsets[DWARF_COLUMNS];
  unsigned short cfa_register, return_column;
  char saved[DWARF_COLUMNS];
};
struct FrameState* __frame_state_for(void* pc, struct FrameState* state);

// How to get from a frame to its caller's.
struct Rule {
  uint64_t id;
  int32_t frame_offset;
  int32_t bp_offset;  // 0 if the function leaves that register alone.
  bool is_from_bp, is_last;
};

static struct RuleSlot {
  _Atomic uintptr_t pc;
  struct Rule rule;
} rules[RULE_SLOTS];
static const uintptr_t BEING_WRITTEN = UINTPTR_MAX;

struct PlaceQuery {
  uintptr_t address;
  struct Place place;
};

static int try_module(struct dl_phdr_info* module, size_t size, void* data) {
  (void)size;
  struct PlaceQuery* query = data;
  uintptr_t offset = query->address - module->dlpi_addr;
  for (int at = 0; at < module->dlpi_phnum; at++) {
    const ElfW(Phdr)* segment = &module->dlpi_phdr[at];
    if (segment->p_type != PT_LOAD || offset - segment->p_vaddr >= segment->p_memsz) continue;
    query->place = (struct Place){module->dlpi_name, offset};
    for (const char* next = module->dlpi_name; *next; next++) {
      if (*next == '/') query->place.module = next + 1;
    }
    return true;
  }
  return false;
}

struct Place place_of(uintptr_t address) {
  struct PlaceQuery query = {.address = address};
  dl_iterate_phdr(try_module, &query);
  return query.place;
}

static struct Rule read_rule(uintptr_t pc) {
  struct Place place = place_of(pc);
  struct Rule rule = {.id = mix(0, place.offset), .is_last = true};
  for (const char* next = place.module; next && *next; next++) rule.id = mix(rule.id, *next);
  struct FrameState state;
  if (!place.module || !__frame_state_for((void*)(pc - 1), &state)) return rule;
  rule.is_from_bp = state.cfa_register == DWARF_BP;
  rule.is_last = state.saved[DWARF_RETURN] != SAVED_AT_OFFSET ||
                 !(rule.is_from_bp || state.cfa_register == DWARF_SP);
  rule.frame_offset = state.cfa_offset;
  rule.bp_offset = state.saved[DWARF_BP] == SAVED_AT_OFFSET ? state.offsets[DWARF_BP] : 0;
  return rule;
}

static inline struct Rule rule_for(uintptr_t pc) {
  uint64_t hash = mix(0, pc);
  for (int probe = 0; probe < MOST_PROBES; probe++) {
    struct RuleSlot* slot = &rules[(hash + probe) % RULE_SLOTS];
    uintptr_t present = slot->pc;
    if (present == 0 && atomic_compare_exchange_strong(&slot->pc, &present, BEING_WRITTEN)) {
      slot->rule = read_rule(pc);
      slot->pc = present = pc;
    }
    if (present == pc) return slot->rule;
  }
  return read_rule(pc);
}

static inline bool follow(struct Rule rule, struct Frame* frame) {
  uintptr_t base = (rule.is_from_bp ? frame->bp : frame->sp) + rule.frame_offset;
  if (rule.is_last || base <= frame->sp || base - frame->sp > LARGEST_FRAME) return false;
  if (rule.bp_offset) frame->bp = *(uintptr_t*)(base + rule.bp_offset);
  frame->pc = ((uintptr_t*)base)[-1];
  frame->sp = base;
  return frame->pc != 0;
}

bool unwind(struct Frame* frame) { return follow(rule_for(frame->pc), frame); }

uint64_t backtrace_id(struct Frame frame) {
  uint64_t id = 0;
  for (int depth = 0; depth < MOST_FRAMES; depth++) {
    struct Rule rule = rule_for(frame.pc);
    id = mix(id, rule.id);
    if (!follow(rule, &frame)) break;
  }
  return id;
}
