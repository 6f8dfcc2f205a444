/* The record of a trial, shared with the harness through a file. __init__.py reads this layout. */
#ifndef GAMEFUZZ_RECORD_H_
#define GAMEFUZZ_RECORD_H_

#include <stddef.h>
#include <stdint.h>

enum Ending {
  ENDING_NONE,
  ENDING_PLANTED_BUG,
  ENDING_CAP,
  ENDING_ASSERTION,
  ENDING_SIGNAL,
  ENDING_SANITIZER,
  ENDING_EXIT,
  ENDING_DEAD_END,
  ENDING_INVARIANT,
  ENDING_REFUSED,
};

enum { MESSAGE_BYTES = 1024, ACTION_SLOTS = 1024 };

struct Record {
  int64_t ending;
  int64_t pid;
  int64_t started_ns;
  int64_t ended_ns;
  int64_t execs;
  int64_t moves;
  int64_t unavailable_picks;
  int64_t illegal_picks;
  int64_t longest_game;
  int64_t longest_game_bytes;
  int64_t peak_rss_kb;
  int64_t in_input;
  int64_t in_driver;
  int64_t input_size;
  char message[MESSAGE_BYTES];
  uint8_t actions_played[ACTION_SLOTS];
  uint8_t input[];
};

extern struct Record *gf_record;

/* Reads the settings and maps the record. Without GAMEFUZZ_RECORD the target is a plain fuzzer:
 * it has no cap, and leaves crashes to its engine. */
void record_open(void);

void record_input_starts(const uint8_t *data, size_t size);
void record_input_ends(void);

/* Stores the ending, unless there is one already, and leaves the process. */
__attribute__((noreturn)) void record_end(enum Ending ending, const char *message);

#endif
