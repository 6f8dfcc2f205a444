// Finds the runs of the message's bytes in an argument.
#include <emmintrin.h>

#include "library.h"

enum { BLOCK = sizeof(__m128i) };

// A polynomial hash of each start of the message, from which any part's follows in one step.
static uint64_t start_hashes[DATAGRAM_ROOM], powers[DATAGRAM_ROOM];
static const uint64_t HASH_BASE = 0xd6e8feb86659fd93;

void hash_message(void) {
  powers[0] = 1;
  for (size_t at = 0; at < record->message_size; at++) {
    start_hashes[at + 1] = start_hashes[at] * HASH_BASE + record->message[at] + 1;
    powers[at + 1] = powers[at] * HASH_BASE;
  }
}

static void add_run(struct Taint* taint, size_t start, size_t end) {
  if (start == end) return;
  taint->value = (taint->value - start_hashes[start]) * powers[end - start] + start_hashes[end];
  taint->offsets = mix(mix(taint->offsets, start), end);
  if (taint->runs < taint->room) {
    taint->flows[taint->runs].start = start;
    taint->flows[taint->runs].end = end;
  }
  taint->runs++;
}

static inline __m128i load(const void* from) { return _mm_loadu_si128(from); }

// How many bytes in a row are the message's from an offset on. A label counts only while its byte
// equals the message's, since inlined code overwrites memory without telling the tracer.
static size_t run_length(const Label* labels, const uint8_t* bytes, size_t most, size_t offset) {
  const uint8_t* message = record->message + offset;
  if (most > record->message_size - offset) most = record->message_size - offset;
  size_t size = 0;
  // Whole blocks first, which matters where a parser rereads the rest of a message at each byte.
  const __m128i half = _mm_set1_epi16(BLOCK / 2);
  __m128i wanted = _mm_add_epi16(_mm_set1_epi16(offset), _mm_setr_epi16(1, 2, 3, 4, 5, 6, 7, 8));
  for (; size + BLOCK <= most; size += BLOCK) {
    __m128i same = _mm_cmpeq_epi8(load(bytes + size), load(message + size));
    for (size_t at = 0; at < BLOCK; at += BLOCK / 2) {
      same = _mm_and_si128(same, _mm_cmpeq_epi8(load(labels + size + at), wanted));
      wanted = _mm_add_epi16(wanted, half);
    }
    if (_mm_movemask_epi8(same) != UINT16_MAX) break;
  }
  while (size < most && labels[size] == offset + size + 1 && bytes[size] == message[size]) size++;
  return size;
}

// Where text has been written over a tainted run, one byte in it may match by chance, such as a
// digit of an address. A NUL beside it is no such sign, since parsers end their tokens in place.
static bool is_chance(const Label* labels, const uint8_t* bytes, size_t at, size_t size) {
  bool before = at > 0 && labels[at - 1] && labels[at - 1] + 1 == labels[at] && bytes[at - 1];
  bool after = at + 1 < size && labels[at + 1] == labels[at] + 1 && bytes[at + 1];
  return before || after;
}

bool add_taint(struct Taint* taint, struct Bytes argument) {
  size_t start = 0, end = 0;
  for (size_t done = 0, step; (step = argument.size - done); done += step) {
    const uint8_t* bytes = (const uint8_t*)argument.start + done;
    const Label* labels = shadow_page(bytes, &step);
    for (size_t at = 0, size; labels && at < step; at += size ? size : 1) {
      size_t offset = labels[at] - 1;
      size = labels[at] ? run_length(labels + at, bytes + at, step - at, offset) : 0;
      if (!size || (size == 1 && is_chance(labels, bytes, at, step))) continue;
      if (offset != end) {
        add_run(taint, start, end);
        start = offset;
      }
      end = offset + size;
    }
  }
  add_run(taint, start, end);
  return end != 0;
}
