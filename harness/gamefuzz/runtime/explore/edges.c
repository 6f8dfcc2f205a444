#include "edges.h"

#include <emmintrin.h>
#include <stdlib.h>
#include <string.h>

#include "counters.h"
#include "driver.h"

enum { EXACT_COUNTS = 4 }; /* Above this, only a doubling is news. */

struct Edges edges;

/* For each edge, the highest count that is no news. */
static uint8_t *usual_in_one, *usual_in_many;

void edges_open(void) {
  edges.count = counter_count();
  usual_in_one = calloc(edges.count + 1, 1);
  usual_in_many = calloc(edges.count + 1, 1);
  edges.visits = calloc(edges.count + 1, sizeof *edges.visits);
  if (!usual_in_one || !usual_in_many || !edges.visits) gf_refuse("out of memory");
}

int edges_count(int64_t edge) { return __start___sancov_cntrs[edge]; }

int edges_record(int64_t edge) {
  int usual = usual_in_one[edge];
  return usual <= EXACT_COUNTS ? usual : usual / 2 + 1;
}

/* Clears the counters and returns their sum, unless one is above its usual count. Then it stops
 * near that one, and leaves `*at` there. Nearly always it runs to within LANES of the end. */
static int64_t clear_usual(const uint8_t *usual, int64_t *at) {
  __m128i sums = _mm_setzero_si128(), zero = sums;
  uint8_t *counters = __start___sancov_cntrs;
  int64_t index = *at, end = edges.count - LANES;
  for (; index <= end; index += LANES) {
    __m128i counts = _mm_loadu_si128((const __m128i *)(counters + index));
    __m128i excess = _mm_subs_epu8(counts, _mm_loadu_si128((const __m128i *)(usual + index)));
    if (_mm_movemask_epi8(_mm_cmpeq_epi8(excess, zero)) != UINT16_MAX) break;
    sums = _mm_add_epi64(sums, _mm_sad_epu8(counts, zero));
    _mm_storeu_si128((__m128i *)(counters + index), zero);
  }
  *at = index;
  return sums[0] + sums[1];
}

static int64_t read_counts(uint8_t *usual, int64_t *sum) {
  int64_t news = NO_EDGE;
  for (int64_t at = 0; at < edges.count;) {
    *sum += clear_usual(usual, &at);
    if (at < edges.count && at > edges.count - LANES && edges.count >= LANES) {
      at = edges.count - LANES; /* The last few are read together with some that are cleared. */
      *sum += clear_usual(usual, &at);
    }
    for (int64_t end = at + LANES; at < end && at < edges.count; at++) {
      int count = __start___sancov_cntrs[at];
      *sum += count;
      __start___sancov_cntrs[at] = 0;
      if (count <= usual[at]) continue;
      if (news == NO_EDGE || !usual[at]) news = at;
      edges.has_news = true;
      bool is_exact = usual == usual_in_one && count <= EXACT_COUNTS;
      usual[at] = is_exact ? count : (2 << (31 - __builtin_clz(count))) - 1;
    }
  }
  return news;
}

int64_t edges_discard(void) {
  int64_t sum = 0;
  for (int64_t at = 0; at < edges.count; at++) sum += __start___sancov_cntrs[at];
  if (sum) memset(__start___sancov_cntrs, 0, edges.count);
  return sum;
}

void edges_read_many(void) {
  int64_t sum = 0;
  read_counts(usual_in_many, &sum);
}

int64_t edges_read_one(bool is_sampled, int64_t *sum) {
  for (int64_t at = 0; is_sampled && at < edges.count; at++) {
    edges.visits[at] += __start___sancov_cntrs[at] && edges.visits[at] < UINT32_MAX;
  }
  return read_counts(usual_in_one, sum);
}
