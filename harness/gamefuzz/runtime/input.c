#include "input.h"

#include "bits.h"
#include "chunks.h"

/* With the `unread_tail` difference, no move starts within this many bytes of the end. */
enum { UNREAD_TAIL_BYTES = 10 };

#if GF_CHUNKED_READER
static struct Chunks chunks;

void input_open(const uint8_t *data, size_t size) { chunks = (struct Chunks){data, size, 0, 0}; }
bool input_pick(uint64_t last, uint64_t *value) { return chunks_pick(&chunks, last, value); }
bool input_raw(uint64_t *value) { return chunks_pick(&chunks, UINT64_MAX, value); }
static size_t position(void) { return 8 * chunks.byte + chunks.used; }
static size_t bytes_left(void) { return chunks.size - chunks.byte; }
#else
static struct Bits bits;

void input_open(const uint8_t *data, size_t size) { bits = (struct Bits){data, size, 0}; }
bool input_pick(uint64_t last, uint64_t *value) { return bits_pick(&bits, last, value); }
bool input_raw(uint64_t *value) { return bits_raw(&bits, value); }
static size_t position(void) { return bits.position; }
static size_t bytes_left(void) { return bits.size - bits.position / 8; }
#endif

void input_close(void) {}
bool input_redraw(void) { return false; }
void input_replace(void) {}
void input_note_pick(uint64_t last, uint64_t value) { (void)last, (void)value; }
void input_note_raw(uint64_t value) { (void)value; }
size_t input_position(void) { return position(); }

bool input_next_attempt(bool rejected) {
  (void)rejected;
  return !GF_UNREAD_TAIL || bytes_left() > UNREAD_TAIL_BYTES;
}

void input_favour(const int64_t *statements, int count) { (void)statements, (void)count; }
