/* The functions that an engine calls, and the two ways to replay without one. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "attempt.h"
#include "checks.h"
#include "driver.h"
#include "input.h"
#include "known_failures.h"
#include "move_mutator.h"
#include "record.h"
#include "stack.h"
#include "transcript.h"

#pragma weak gf_prepare

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  record_input_starts(data, size);
  attempts_start(data, size);
  checks_start(data, size);
  stack_starts_at(__builtin_frame_address(0));
  if (!known_failures_guard(gf_play)) gf_record->survived++;
  input_close();
  if (GF_MOVES) move_mutator_learn();
  record_input_ends();
  return 0;
}

/* The whole file, with a zero after it. */
static char *read_file(const char *path, size_t *size) {
  FILE *file = fopen(path, "rb");
  if (!file || fseek(file, 0, SEEK_END)) gf_refuse("cannot open the file to replay");
  *size = ftell(file);
  rewind(file);
  char *content = calloc(*size + 1, 1);
  if (!content || fread(content, 1, *size, file) != *size) {
    gf_refuse("cannot read the file to replay");
  }
  fclose(file);
  return content;
}

int LLVMFuzzerInitialize(int *argc, char ***argv) {
  (void)argc, (void)argv;
  record_open();
  const char *input = getenv("GAMEFUZZ_INPUT"), *script = getenv("GAMEFUZZ_SCRIPT");
  /* No way of ending a replay may lose what the game has printed. */
  if (input || script) setvbuf(stdout, NULL, _IONBF, 0);
  if (gf_prepare) gf_prepare();
  if (!input && !script) return 0;

  const char *transcript = getenv("GAMEFUZZ_TRANSCRIPT");
  if (!transcript_open(transcript ? transcript : "/dev/stdout")) {
    gf_refuse("cannot create the transcript");
  }
  size_t size;
  char *content = read_file(script ? script : input, &size);
  if (script) script_open(content);
  LLVMFuzzerTestOneInput((const uint8_t *)content, script ? 0 : size);
  transcript_close();
  _exit(EXIT_SUCCESS);
}
