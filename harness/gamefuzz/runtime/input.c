#include "input.h"

#include "bits.h"
#include "chunks.h"
#include "random.h"

/* With the `unread_tail` difference, no move starts within this many bytes of the end. */
enum { UNREAD_TAIL_BYTES = 10 };

/* A repair depends only on the bytes around its attempt, so a change elsewhere leaves it alone. */
enum { SEED_REACH_BYTES = 3 };

#if GF_CHUNKED_READER
static struct Chunks chunks;

void input_open(const uint8_t *data, size_t size) { chunks = (struct Chunks){data, size, 0, 0}; }
bool input_pick(uint64_t last, uint64_t *value) { return chunks_pick(&chunks, last, value); }
bool input_raw(uint64_t *value) { return chunks_pick(&chunks, UINT64_MAX, value); }
static size_t position(void) { return 8 * chunks.byte + chunks.used; }
static size_t bytes_left(void) { return chunks.size - chunks.byte; }
static const uint8_t *next_byte(void) { return chunks.bytes + chunks.byte; }
#else
static struct Bits bits;

void input_open(const uint8_t *data, size_t size) { bits = (struct Bits){data, size, 0}; }
bool input_pick(uint64_t last, uint64_t *value) { return bits_pick(&bits, last, value); }
bool input_raw(uint64_t *value) { return bits_raw(&bits, value); }
static size_t position(void) { return bits.position; }
static size_t bytes_left(void) { return bits.size - bits.position / 8; }
static const uint8_t *next_byte(void) { return bits.bytes + bits.position / 8; }
#endif

void input_close(void) {}
bool input_is_made_up(void) { return false; }
void input_replace(void) {}
void input_note_pick(uint64_t last, uint64_t value) { (void)last, (void)value; }
void input_note_raw(uint64_t value) { (void)value; }
size_t input_position(void) { return position(); }

static size_t within_reach(size_t bytes) {
  return bytes < SEED_REACH_BYTES ? bytes : SEED_REACH_BYTES;
}

uint64_t input_seed(void) {
  size_t before = within_reach(position() / 8), after = within_reach(bytes_left());
  return hash_bytes(next_byte() - before, before + after) ^ position();
}

bool input_next_attempt(bool rejected) {
  (void)rejected;
  return !GF_UNREAD_TAIL || bytes_left() > UNREAD_TAIL_BYTES;
}

void input_favour(const int64_t *statements, int count) { (void)statements, (void)count; }
