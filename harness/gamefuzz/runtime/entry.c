/* The functions that an engine calls, and the ways to play without one. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "attempt.h"
#include "checks.h"
#include "driver.h"
#include "input.h"
#include "kept.h"
#include "known_failures.h"
#include "move_mutator.h"
#include "record.h"
#include "search.h"
#include "seed_mutator.h"
#include "stack.h"
#include "transcript.h"

#pragma weak gf_prepare

static void run_input(const uint8_t *data, size_t size) {
  record_input_starts(data, size);
  attempts_start(data, size);
  checks_start(data, size);
  stack_starts_at(__builtin_frame_address(0));
  if (!known_failures_guard(gf_play)) gf_record->survived++;
  input_close();
  if (GF_MOVES) move_mutator_learn();
  if (GF_EXPLORE) search_learn();
  record_input_ends();
  kept_consider(data, size);
}

/* Random play has no use for an engine's work between games. Given the number of its first game,
 * it never returns to the engine. Only the cap ends it, unless it is given a number to stop at. */
static void play_alone(void) {
  const char *first = getenv("GAMEFUZZ_FIRST_GAME"), *stop = getenv("GAMEFUZZ_STOP_GAME");
  if (!first) return;
  uint64_t end = stop ? strtoull(stop, NULL, 10) : UINT64_MAX;
  for (uint64_t number = strtoull(first, NULL, 10); number != end; number++) {
    uint8_t data[SEED_INPUT_BYTES];
    write_numbered_input(data, number);
    run_input(data, sizeof data);
  }
  record_end(ENDING_CAP, "");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (GF_ALONE) play_alone();
  run_input(data, size);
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

static void replay(char *content, size_t size, bool is_script) {
  if (is_script) script_open(content);
  run_input((const uint8_t *)content, is_script ? 0 : size);
}

/* A batch holds several inputs or scripts, each after its size in 64 bits and before a zero. */
static void replay_batch(char *at, const char *end, bool is_script) {
  for (uint64_t size; at < end; at += sizeof size + size + 1) {
    memcpy(&size, at, sizeof size);
    transcript_write('=', "");
    replay(at + sizeof size, size, is_script);
  }
}

int LLVMFuzzerInitialize(int *argc, char ***argv) {
  (void)argc, (void)argv;
  record_open();
  kept_open();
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
  if (getenv("GAMEFUZZ_BATCH")) {
    replay_batch(content, content + size, script);
  } else {
    replay(content, size, script);
  }
  transcript_close();
  _exit(EXIT_SUCCESS);
}
