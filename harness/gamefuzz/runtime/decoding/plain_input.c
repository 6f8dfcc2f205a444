/* The input of a variant whose decoder is one of gamefuzz_decoder.h. The game ends with its bytes.
 */
#include "driver.h"
#include "gamefuzz_decoder.h"
#include "input.h"
#include "random.h"

/* With the `unread_tail` difference, no move starts within this many bytes of the end. */
enum { UNREAD_TAIL_BYTES = 10 };

/* A repair depends only on the bytes around its attempt, so a change elsewhere leaves it alone. */
enum { SEED_REACH_BYTES = 3 };

size_t chunks_bytes_read(void);

static const uint8_t *input_bytes;
static size_t input_size;

void input_open(const uint8_t *data, size_t size) {
  decoder_open(input_bytes = data, input_size = size);
}

const uint8_t *input_whole(size_t *size) {
  *size = input_size;
  return input_bytes;
}

bool input_pick(uint64_t last, uint64_t *value) {
  if (!decoder_pick(last, value)) return false;
  /* Such a pick would crash the driver, and the crash would be put down to the game. */
  if (GF_OWN_DECODER && *value > last) gf_refuse("decoder_pick gave a value greater than `last`");
  return true;
}

bool input_raw(uint64_t *value) { return decoder_raw(value); }
size_t input_position(void) { return decoder_position(); }

static size_t at_most(size_t value, size_t limit) { return value < limit ? value : limit; }

static size_t bytes_read(void) {
  return GF_CHUNKED_READER ? chunks_bytes_read() : at_most(decoder_position() / 8, input_size);
}

uint64_t input_seed(void) {
  size_t read = bytes_read(), before = at_most(read, SEED_REACH_BYTES);
  size_t after = at_most(input_size - read, SEED_REACH_BYTES);
  return hash_bytes(input_bytes + read - before, before + after) ^ decoder_position();
}

bool input_next_attempt(bool rejected) {
  (void)rejected;
  return !GF_UNREAD_TAIL || input_size - bytes_read() > UNREAD_TAIL_BYTES;
}

void input_close(void) {}
bool input_is_made_up(void) { return false; }
void input_replace(void) {}
void input_note_pick(uint64_t last, uint64_t value) { (void)last, (void)value; }
void input_amend(uint64_t last, uint64_t value) { (void)last, (void)value; }
void input_note_raw(uint64_t value) { (void)value; }
void input_favour(const int64_t *statements, int count) { (void)statements, (void)count; }
