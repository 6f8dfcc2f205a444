/* rlc-stock hands the whole input to rlc's standard library, and makes no picks.
 *
 * A transcript's lines are in the form that rulebook.c reads.
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "driver.h"
#include "input.h"
#include "transcript.h"

/* The layout of RL's Vector<Byte>. RL passes it by reference, so it never frees the bytes. */
struct ByteVector {
  const uint8_t *data;
  int64_t size, capacity;
};

void rl_gf_fuzz__VectorTint8_tT(struct ByteVector *input);
void rl_gf_trace__VectorTint8_tT(struct ByteVector *input);

void rl_gf_play_(void) {
  if (script_is_open()) gf_refuse("this variant cannot play a list of moves");
  size_t size;
  const uint8_t *bytes = input_whole(&size);
  struct ByteVector whole_input = {bytes, size, size};
  if (gf_tracing()) {
    rl_gf_trace__VectorTint8_tT(&whole_input);
  } else {
    rl_gf_fuzz__VectorTint8_tT(&whole_input);
  }
}

static struct {
  FILE *stream;
  char *text;
  size_t size;
} parsed;

void rl_gf_start_line__int64_t(int64_t *statement) {
  parsed.stream = open_memstream(&parsed.text, &parsed.size);
  if (!parsed.stream) gf_refuse("out of memory");
  fprintf(parsed.stream, "%" PRId64, *statement);
}

void rl_gf_put__int64_t(int64_t *value) { fprintf(parsed.stream, " %" PRId64, *value); }

void rl_gf_put__double(double *value) {
  int64_t bits;
  memcpy(&bits, value, sizeof bits);
  rl_gf_put__int64_t(&bits);
}

void rl_gf_end_line_(void) {
  if (fclose(parsed.stream)) gf_refuse("out of memory");
  gf_describe(parsed.text);
  free(parsed.text);
}

void rl_gf_is_legal__bool_r_bool(bool *apply, bool *legal) { *apply = gf_verdict(*legal); }
