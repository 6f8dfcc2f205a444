#include "route.h"

#include "bias.h"
#include "bits.h"
#include "chance.h"
#include "move_decoder.h"
#include "record.h"

enum { MOST_FAILED_ATTEMPTS = 4, SPARE_BYTES = 64, WRITE_BYTES = 16 };

enum Source { FROM_BIAS, FROM_BYTES, FROM_MODEL, FROM_NUMBER };

struct Route route;

/* The move that is being picked. */
static struct {
  enum Source source;
  struct Bits given;
  struct Ply model, made;
  uint64_t number;
  size_t written; /* In bits of the input. */
  size_t drawn;   /* Grows with every pick that had a choice. */
  bool is_replayed, has_action;
  int failed_attempts;
  uint64_t role;
  const int64_t *actions;       /* Those of the next pick, if it is among actions. */
  const int64_t *first_actions; /* Those of the move's first pick, likewise. */
} next;

static void write_header_byte(int at, unsigned value) { route.input[at] = value & UINT8_MAX; }

static void write_allowance(unsigned attempts, bool runs_every_check) {
  write_header_byte(0, runs_every_check ? CONFIRMING_BYTE : SEALED_BYTE);
  for (int at = 1; at < HEADER_BYTES; at++, attempts >>= 8) write_header_byte(at, attempts);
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

void route_move_starts(void) {
  int at = route.played, echo;
  next.is_replayed = at < route.length;
  if (next.is_replayed) {
    route_read(route.input + route.starts[at], route.moves[at].size);
  } else if (next.source == FROM_BIAS && (echo = bias_echo()) && echo <= at) {
    route_imitate(route.moves[at - echo], route.input + route.starts[at - echo]);
  }
  next.failed_attempts = 0;
  next.actions = next.first_actions = NULL;
  next.role = 0;
  next.written = route.starts[at] * 8;
  next.made = (struct Ply){0};
  next.has_action = false;
  route.choices = 1;
}

void route_move_ends(void) {
  next.source = FROM_BIAS;
  if (route.played++ < route.length) return;
  size_t start = route.starts[route.length], size = (next.written + 7) / 8 - start;
  next.made.size = least_of(least_of(size, MOST_MOVE_BYTES), route.room - start);
  route.moves[route.length++] = next.made;
  route.starts[route.length] = start + next.made.size;
}

static void start_over(void) {
  next.written = route.starts[route.played] * 8;
  next.has_action = false;
}

bool route_next_attempt(bool rejected) {
  if (!rejected) return true;
  start_over();
  next.source = FROM_BIAS;
  return !next.is_replayed && ++next.failed_attempts < MOST_FAILED_ATTEMPTS;
}

void route_replace(void) {
  start_over();
  route.retries++;
}

size_t route_position(void) { return next.drawn; }

uint64_t route_seed(void) { return random_next(&chance); }

/* Also clears the bits after those that it writes. */
static void append_bits(unsigned width, uint64_t value) {
  size_t at = next.written / 8;
  if (next.is_replayed || at + WRITE_BYTES > route.room) return;
  unsigned offset = next.written % 8;
  uint64_t low = value << offset | (route.input[at] & ((1u << offset) - 1));
  memcpy(route.input + at, &low, sizeof low);
  route.input[at + sizeof low] = offset ? value >> (64 - offset) : 0;
  next.written += width;
  gf_record->input_size = (next.written + 7) / 8;
}

void route_note_pick(uint64_t last, uint64_t value) {
  unsigned width = bits_needed(last);
  if (!next.has_action && next.first_actions) {
    next.made.action = next.first_actions[value];
    next.made.action_bits = width;
  }
  next.has_action = true;
  next.drawn += width;
  if (width) append_bits(width, value);
}

void route_note_raw(uint64_t value) {
  next.written = (next.written + 7) / 8 * 8;
  next.drawn++;
  append_bits(64, value);
}

void route_set_player(int64_t player) { next.role = random_mix(player); }

void route_favour(const int64_t *actions) {
  next.actions = actions;
  if (!next.has_action) next.first_actions = actions;
}

/* An action's position changes from state to state, so it is looked up by its id. */
static bool find_model_action(uint64_t last, uint64_t *value) {
  next.given.position = next.model.action_bits;
  for (*value = 0; *value <= last; ++*value) {
    if ((uint16_t)next.actions[*value] == next.model.action) return true;
  }
  next.source = FROM_BIAS;
  return false;
}

static bool pick_as_dictated(uint64_t last, uint64_t *value) {
  if (next.source == FROM_NUMBER) {
    if (last >= UINT32_MAX) return false;
    *value = (uint32_t)next.number % (uint32_t)(last + 1);
    next.number = (uint32_t)next.number / (uint32_t)(last + 1);
    route.choices = least_of(route.choices * (last + 1), INT32_MAX);
    return true;
  }
  if (next.source == FROM_MODEL && next.actions && !next.has_action) {
    return find_model_action(last, value);
  }
  return bits_pick(&next.given, last, value);
}

bool route_pick(uint64_t last, uint64_t *picked) {
  uint64_t value = 0;
  if ((next.source == FROM_BIAS || !pick_as_dictated(last, &value)) && last) {
    value = bias_pick(last, next.actions, next.role, route.played);
  }
  if (!last) value = 0;
  /* An argument's role is its action and its position. */
  next.role = next.actions ? (uint64_t)(next.actions[value] + 1) << 8 : next.role + 1;
  next.actions = NULL;
  route_note_pick(last, *picked = value);
  return true;
}

bool route_raw(uint64_t *value) {
  bool is_given = next.source == FROM_BYTES || next.source == FROM_MODEL;
  if (!is_given || !bits_raw(&next.given, value)) *value = bias_raw();
  route_note_raw(*value);
  return true;
}
