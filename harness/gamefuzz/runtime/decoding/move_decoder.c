#include "move_decoder.h"

#include "bits.h"
#include "hints.h"
#include "input.h"
#include "random.h"
#include "rehearsal.h"
#include "route.h"

enum { KEEPS_LOG = GF_MOVES || GF_EXPLORE };
enum { MOST_REJECTIONS_IN_A_ROW = 4 };
enum { UNWEIGHTED_ONE_IN = 4 }; /* With `swarm`, the inputs that still weigh all actions alike. */

static uint8_t log_bytes[LOG_BYTES + 16];
static uint16_t log_starts[LOG_BYTES + 1];
struct MoveLog move_log = {.bytes = log_bytes, .starts = log_starts};

bool has_raw_picks;

static struct {
  struct Bits given;
  size_t attempt_start; /* In bits of the input, as if it went on for ever. */
  size_t written;       /* In bits of the log. */
  uint64_t random, swarm;
  int64_t allowance;
  int rejections, favoured;
  bool log_is_full;
} play;

void input_open(const uint8_t *data, size_t size) {
  if (is_rehearsing()) return;
  memset(&play, 0, sizeof play);
  move_log.hash = play.random = hash_bytes(data, size);
  move_log.cost = move_log.attempts = move_log.frontier = 0;
  play.favoured = -1;
  /* An engine's first inputs are the same in every trial. With no game played from those, trials
   * stay independent. */
  if (size < HEADER_BYTES) return;
  unsigned level = data[0] - LEVEL_BYTE;
  if (GF_FINISH) play.allowance = INT64_C(1) << (level <= HIGHEST_LEVEL ? level : USUAL_LEVEL);
  if (GF_EXPLORE && (data[0] == SEALED_BYTE || data[0] == CONFIRMING_BYTE)) {
    play.allowance = data[1] | data[2] << 8 | data[3] << 16;
  }
  if (GF_SWARM && random_up_to(&play.random, UNWEIGHTED_ONE_IN - 1)) {
    play.swarm = random_next(&play.random);
  }
  if (!GF_BLIND) play.given = (struct Bits){data + HEADER_BYTES, size - HEADER_BYTES, 0};
}

size_t input_position(void) {
  if (is_rehearsing()) return route_position();
  return play.given.position;
}

static size_t whole_bytes(size_t bits) { return (bits + 7) / 8 * 8; }

bool input_is_made_up(void) {
  if (is_rehearsing()) return true;
  return GF_BLIND || play.attempt_start >= play.given.size * 8;
}

/* Closes the attempt that is over in the log. Doing so twice changes nothing. */
static void end_attempt(void) {
  if (GF_BLIND && !GF_MOVES) return;
  play.given.position = play.attempt_start = whole_bytes(play.given.position);
  if (!KEEPS_LOG) return;
  play.written = whole_bytes(play.written);
  play.log_is_full |= play.written > LOG_BYTES * 8;
  if (!play.log_is_full && play.written / 8 > log_starts[move_log.attempts]) {
    log_starts[++move_log.attempts] = play.written / 8;
  }
}

bool input_next_attempt(bool rejected) {
  if (is_rehearsing()) return route_next_attempt(rejected);
  end_attempt();
  if (GF_MOVES) move_log.cost++;
  /* With nothing to make up, the next pick ends the game, but forced moves are still played. */
  if (!input_is_made_up() || !GF_FINISH) return true;
  play.rejections = rejected ? play.rejections + 1 : 0;
  return play.allowance-- > 0 && play.rejections < MOST_REJECTIONS_IN_A_ROW;
}

void input_close(void) { end_attempt(); }

int move_log_mark_frontier(void) {
  end_attempt();
  return play.log_is_full ? 0 : (move_log.frontier = move_log.attempts);
}

void input_replace(void) {
  if (is_rehearsing()) return route_replace();
  play.written = log_starts[move_log.attempts] * 8;
}

uint64_t input_seed(void) {
  if (is_rehearsing()) return route_seed();
  return random_next(&play.random);
}

/* Also clears the bits after those that it writes. */
static void write_bits(unsigned width, uint64_t value) {
  if (!KEEPS_LOG || play.log_is_full) return;
  if (play.written / 8 < LOG_BYTES) {
    uint8_t *first = log_bytes + play.written / 8;
    unsigned offset = play.written % 8;
    unsigned __int128 bits = (unsigned __int128)value << offset | (*first & ((1u << offset) - 1));
    memcpy(first, &bits, 9);
  }
  play.written += width;
}

void input_note_pick(uint64_t last, uint64_t value) {
  if (is_rehearsing()) return route_note_pick(last, value);
  write_bits(bits_needed(last), value);
}

INLINED void input_amend(uint64_t last, uint64_t value) {
  if (is_rehearsing()) return route_amend(last, value);
  if (KEEPS_LOG && !play.log_is_full) play.written -= bits_needed(last);
  write_bits(bits_needed(last), value);
}

void input_note_raw(uint64_t value) {
  if (is_rehearsing()) return route_note_raw(value);
  has_raw_picks = !GF_BLIND;
  play.written = whole_bytes(play.written);
  write_bits(64, value);
}

/* Each action weighs from 1 to 64, by the input's swarm. */
static uint64_t weight_of(int64_t statement) {
  return UINT64_C(1) << 2 * (random_mix(play.swarm + statement) & 3);
}

void input_favour(const int64_t *statements, int count) {
  if (is_rehearsing()) return route_favour(statements);
  if (!play.swarm || count < 2 || !input_is_made_up()) return;
  uint64_t total = 0;
  for (int index = 0; index < count; index++) total += weight_of(statements[index]);
  uint64_t drawn = random_up_to(&play.random, total - 1);
  for (play.favoured = 0; drawn >= weight_of(statements[play.favoured]); play.favoured++) {
    drawn -= weight_of(statements[play.favoured]);
  }
}

INLINED bool input_pick(uint64_t last, uint64_t *value) {
  if (is_rehearsing()) return route_pick(last, value);
  if (!last) {
    *value = 0;
    return true;
  }
  if (GF_BLIND || !bits_pick(&play.given, last, value)) {
    if (!GF_FINISH) return false;
    bool is_favoured = GF_SWARM && play.favoured >= 0;
    *value = is_favoured ? (uint64_t)play.favoured : random_up_to(&play.random, last);
    if (GF_SWARM) play.favoured = -1;
    /* Nothing is read from a mere seed, so there the position only has to move on. */
    play.given.position += GF_BLIND ? 8 : bits_needed(last);
  }
  input_note_pick(last, *value);
  return true;
}

bool input_raw(uint64_t *value) {
  if (GF_EXPLORE) has_raw_picks = true;
  if (is_rehearsing()) return route_raw(value);
  if (!bits_raw(&play.given, value)) {
    if (!GF_FINISH) return false;
    *value = random_next(&play.random);
    play.given.position = whole_bytes(play.given.position) + 64;
  }
  input_note_raw(*value);
  return true;
}
