#include "route.h"

#include "bias.h"
#include "bits.h"
#include "chance.h"
#include "hints.h"
#include "move_decoder.h"
#include "record.h"

enum { MOST_FAILED_ATTEMPTS = 4, SPARE_BYTES = 64, WRITE_BYTES = 16 };

enum Source { FROM_BIAS, FROM_BYTES, FROM_MODEL, FROM_NUMBER };

struct Route route;

/* The move that is being picked. */
static struct {
  enum Source source;
  struct Bits given;
  struct Ply model;
  uint64_t number;
  size_t written;    /* In bits of the input. */
  size_t last_start; /* Where the last pick that had a choice was written. */
  size_t drawn;      /* Grows with every pick that had a choice. */
  bool is_replayed;
  /* These are all zero when a move starts. */
  struct Picking {
    uint64_t role;
    const int64_t *actions;       /* Those of the next pick, if it is among actions. */
    const int64_t *first_actions; /* Those of the move's first pick, likewise. */
    uint16_t action;              /* As in a Ply, like the next. */
    uint8_t action_bits;
    bool has_action;
    int failed_attempts;
  } so_far;
} next;

static void write_allowance(unsigned attempts, bool runs_every_check) {
  route.input[0] = runs_every_check ? CONFIRMING_BYTE : SEALED_BYTE;
  for (int at = 1; at < HEADER_BYTES; at++, attempts >>= 8) route.input[at] = attempts & UINT8_MAX;
}

void route_open(uint8_t *input, size_t room) {
  route.input = input;
  route.room = room;
  route.starts[0] = HEADER_BYTES;
  /* Forced moves leave no bytes, so an unsealed route must allow for any number at its end. */
  write_allowance(MOST_MOVES, true);
  route_cut(0);
}

void route_cut(int length) {
  route.length = length;
  gf_record->input_size = route.starts[length];
  next.source = FROM_BIAS;
}

bool route_is_full(void) {
  return route.length == MOST_MOVES || route.starts[route.length] + SPARE_BYTES > route.room;
}

size_t route_seal(bool runs_every_check) {
  int forced = 0;
  while (forced < route.length && !route.moves[route.length - 1 - forced].size) forced++;
  write_allowance(forced, runs_every_check);
  return route.starts[route.length];
}

void route_read(const uint8_t *bytes, size_t size) {
  next.source = FROM_BYTES;
  next.given = (struct Bits){bytes, size, 0};
}

size_t route_bytes_read(void) { return (next.given.position + 7) / 8; }

void route_imitate(struct Ply move, const uint8_t *bytes) {
  route_read(bytes, move.size);
  next.source = FROM_MODEL;
  next.model = move;
}

void route_count(uint64_t number) {
  next.source = FROM_NUMBER;
  next.number = number;
}

INLINED void route_move_starts(void) {
  int at = route.played, echo;
  next.is_replayed = at < route.length;
  if (next.is_replayed) {
    route_read(route.input + route.starts[at], route.moves[at].size);
  } else if (next.source == FROM_BIAS && (echo = bias_echo()) && echo <= at) {
    route_imitate(route.moves[at - echo], route.input + route.starts[at - echo]);
  }
  next.so_far = (struct Picking){0};
  next.written = route.starts[at] * 8;
  route.choices = 1;
}

void route_move_ends(void) {
  next.source = FROM_BIAS;
  if (route.played++ < route.length) return;
  size_t start = route.starts[route.length], size = (next.written + 7) / 8 - start;
  size = least_of(least_of(size, MOST_MOVE_BYTES), route.room - start);
  route.moves[route.length++] = (struct Ply){next.so_far.action, next.so_far.action_bits, size};
  route.starts[route.length] = start + size;
}

static void start_over(void) {
  next.written = route.starts[route.played] * 8;
  next.so_far.has_action = false;
}

bool route_next_attempt(bool rejected) {
  if (!rejected) return true;
  start_over();
  next.source = FROM_BIAS;
  return !next.is_replayed && ++next.so_far.failed_attempts < MOST_FAILED_ATTEMPTS;
}

void route_replace(void) {
  start_over();
  route.retries++;
}

size_t route_position(void) { return next.drawn; }

uint64_t route_seed(void) { return random_next(&chance); }

/* Also clears the bits after those that it writes. */
INLINED static void append_bits(unsigned width, uint64_t value) {
  size_t start = next.last_start = next.written;
  if (next.is_replayed || start / 8 + WRITE_BYTES > route.room) return;
  next.written = start + width;
  uint8_t *first = route.input + start / 8;
  unsigned offset = start % 8;
  /* Most picks are a move's first, and so start on a byte. */
  uint64_t low = offset ? value << offset | (*first & ((1u << offset) - 1)) : value;
  memcpy(first, &low, sizeof low);
  if (offset + width > 64) first[sizeof low] = value >> (64 - offset);
  gf_record->input_size = (start + width + 7) / 8;
}

INLINED void route_note_pick(uint64_t last, uint64_t value) {
  unsigned width = bits_needed(last);
  if (!next.so_far.has_action) {
    if (next.so_far.first_actions) next.so_far.action = next.so_far.first_actions[value];
    next.so_far.action_bits = next.so_far.first_actions ? width : 0;
    next.so_far.has_action = true;
  }
  if (!last) return;
  next.drawn += width;
  append_bits(width, value);
}

INLINED void route_amend(uint64_t last, uint64_t value) {
  route.retries++;
  next.written = next.last_start;
  append_bits(bits_needed(last), value);
}

void route_note_raw(uint64_t value) {
  next.written = (next.written + 7) / 8 * 8;
  next.drawn++;
  append_bits(64, value);
}

void route_set_player(int64_t player) { next.so_far.role = random_mix(player); }

void route_favour(const int64_t *actions) {
  next.so_far.actions = actions;
  if (!next.so_far.has_action) next.so_far.first_actions = actions;
}

/* An action's position changes from state to state, so it is looked up by its id. */
INLINED static bool find_model_action(uint64_t last, uint64_t *value) {
  next.given.position = next.model.action_bits;
  for (*value = 0; *value <= last; ++*value) {
    if ((uint16_t)next.so_far.actions[*value] == next.model.action) return true;
  }
  next.source = FROM_BIAS;
  return false;
}

INLINED static bool pick_as_dictated(uint64_t last, uint64_t *value) {
  if (next.source == FROM_NUMBER) {
    if (last >= UINT32_MAX) return false;
    *value = (uint32_t)next.number % (uint32_t)(last + 1);
    next.number = (uint32_t)next.number / (uint32_t)(last + 1);
    route.choices = least_of(route.choices * (last + 1), INT32_MAX);
    return true;
  }
  if (next.source == FROM_MODEL && next.so_far.actions && !next.so_far.has_action) {
    return find_model_action(last, value);
  }
  return bits_pick(&next.given, last, value);
}

INLINED bool route_pick(uint64_t last, uint64_t *picked) {
  uint64_t value = 0;
  if ((next.source == FROM_BIAS || !pick_as_dictated(last, &value)) && last) {
    value = bias_pick(last, next.so_far.actions, next.so_far.role, route.played);
  }
  if (!last) value = 0;
  /* An argument's role is its action and its position. */
  next.so_far.role =
      next.so_far.actions ? (uint64_t)(next.so_far.actions[value] + 1) << 8 : next.so_far.role + 1;
  next.so_far.actions = NULL;
  route_note_pick(last, *picked = value);
  return true;
}

bool route_raw(uint64_t *value) {
  bool is_given = next.source == FROM_BYTES || next.source == FROM_MODEL;
  if (!is_given || !bits_raw(&next.given, value)) *value = bias_raw();
  route_note_raw(*value);
  return true;
}
