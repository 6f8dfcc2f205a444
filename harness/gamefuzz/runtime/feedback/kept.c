#include "kept.h"

#include <fcntl.h>
#include <stdbool.h>
#include <sys/uio.h>

#include "counters.h"
#include "driver.h"
#include "record.h"

enum { MOST_COUNTERS = 1 << 23 };
/* Without counters, an input is kept whenever the execs have grown by one part in this many. */
enum { SAMPLED_PARTS = 64 };

static int kept_file = -1;
static int64_t next_sample;
/* For each counter, the highest count that is no news: one less than a power of two. */
static uint8_t usual_counts[MOST_COUNTERS];

void kept_open(void) {
  kept_file = open("gamefuzz-kept", O_WRONLY | O_APPEND | O_CLOEXEC);
  if (kept_file >= 0 && counter_count() > MOST_COUNTERS) {
    gf_refuse("the game has too many counters for its inputs to be kept");
  }
}

static bool raise_usual_counts(size_t from, size_t to) {
  bool is_news = false;
  for (size_t at = from; at < to; at++) {
    for (; __start___sancov_cntrs[at] > usual_counts[at]; is_news = true) {
      usual_counts[at] = 2 * usual_counts[at] + 1;
    }
  }
  return is_news;
}

/* Whether this input took an edge for the first time, or about twice as often as any before. */
static bool has_news(void) {
  bool is_news = false;
  size_t at = 0;
  for (; at + LANES <= counter_count(); at += LANES) {
    __m128i counts = _mm_loadu_si128((const __m128i *)(__start___sancov_cntrs + at));
    __m128i usual = _mm_loadu_si128((const __m128i *)(usual_counts + at));
    if (_mm_movemask_epi8(_mm_cmpeq_epi8(_mm_max_epu8(counts, usual), usual)) != UINT16_MAX) {
      is_news |= raise_usual_counts(at, at + LANES);
    }
  }
  return raise_usual_counts(at, counter_count()) || is_news;
}

static void keep_if_news(const uint8_t *data, size_t size) {
  int64_t since = record_clock_ns(), execs = gf_record->execs;
  if (!GF_INSTRUMENTED || has_news()) {
    int64_t moves = gf_record->moves - gf_record->moves_before_input;
    int64_t head[] = {since, execs, moves, size};
    struct iovec parts[] = {{head, sizeof head}, {(void *)data, size}};
    if (writev(kept_file, parts, 2) != (ssize_t)(sizeof head + size)) {
      gf_refuse("cannot write down a kept input; is the disk full?");
    }
    if (!GF_INSTRUMENTED) next_sample = execs + execs / SAMPLED_PARTS + 1;
  }
  gf_record->started_ns += record_clock_ns() - since;
}

void kept_consider(const uint8_t *data, size_t size) {
  if (kept_file >= 0 && gf_record->execs >= next_sample) keep_if_news(data, size);
}
