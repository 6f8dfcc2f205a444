/* The record of a trial, shared with the harness through a file. __init__.py reads this layout. */
#ifndef GAMEFUZZ_RECORD_H_
#define GAMEFUZZ_RECORD_H_

#include <stdbool.h>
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
  ENDING_DIVERGENCE,
};

enum { MESSAGE_BYTES = 1024, ACTION_SLOTS = 1024, STACK_SLOTS = 128, STATE_BYTES = 16384 };
enum { WARNING_SLOTS = 8, WARNING_BYTES = 512, WARNING_INPUT_BYTES = 4096, NO_INPUT = -1 };

/* A warning, and the shortest game that gave it. */
struct Warning {
  int64_t moves;
  int64_t input_size;
  char text[WARNING_BYTES];
  uint8_t input[WARNING_INPUT_BYTES];
};

struct Record {
  int64_t ending;
  int64_t held; /* The ending of a failure that waits for the harness, while the clock stands. */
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
  int64_t survived;
  int64_t reached_ns; /* Since the first input. */
  int64_t reached_execs;
  int64_t moves_before_input;
  int64_t in_input;
  int64_t in_driver;
  int64_t in_other;
  int64_t has_reached;
  int64_t on_copy;
  int64_t memory_limit_mb;
  int64_t input_size;
  int64_t has_state;
  int64_t warning_count;
  uint64_t checks_run;
  uint64_t signature;
  char message[MESSAGE_BYTES];
  uint8_t actions_played[ACTION_SLOTS];
  uint64_t stack[STACK_SLOTS];
  char state[STATE_BYTES];
  struct Warning warnings[WARNING_SLOTS];
  uint8_t input[];
};

extern struct Record *gf_record;

/* What the harness has asked of the driver. */
extern struct Settings {
  uint64_t checks; /* A bit for each check, by its number. */
  bool wants_state;
} record_settings;

/* Reads the settings and maps the record. Without GAMEFUZZ_RECORD the target is a plain fuzzer:
 * it has no cap, and leaves crashes to its engine. */
void record_open(void);

/* For a forked child that tries moves out. The harness sees nothing that it does from here on, and
 * any ending only makes it exit with a status other than 0. */
void record_detach(void);

/* The time on the trial's clock. */
int64_t record_clock_ns(void);

/* A hash of the picks of this game so far. Two games with the same picks have the same moves. */
extern uint64_t record_picks;

static inline uint64_t record_pick(uint64_t value) {
  enum { ODD_MIXER = 0x61c88647 }; /* It fits in one instruction. */
  record_picks = record_picks * ODD_MIXER + value + 1;
  return value;
}

/* The most bytes that `input` can take. It is 0 if the record is not shared. */
size_t record_input_room(void);

/* Counts an exec whose input the caller writes into the record as it goes. */
void record_exec_starts(void);

void record_input_starts(const uint8_t *data, size_t size);
void record_input_ends(void);

/* Fills a text field of the record with as much of the text as fits. */
void record_copy_text(char *field, size_t room, const char *text);

/* Stores the ending, unless there is one already, and leaves the process. A known failure,
 * or one that the harness lets pass, leaves only the game. */
__attribute__((noreturn)) void record_end(enum Ending ending, const char *message);

#endif
