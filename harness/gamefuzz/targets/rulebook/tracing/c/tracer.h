/* The traced target: one process that plays message after message. tracer.py is its other side.
 *
 * Only the game and its driver are built with DataFlowSanitizer. These files label the driver's
 * picks, and are told by the probes of probes.py where the labels went. Each file calls only those
 * that are declared before it here, and serve.c comes last.
 */
#ifndef GAMEFUZZ_TRACER_H_
#define GAMEFUZZ_TRACER_H_

#include <sanitizer/dfsan_interface.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { LABELS = 8, TEXT_WORDS = 64 };

enum Stop {
  STOP_NONE,
  STOP_PLANTED_BUG,
  STOP_ASSERTION,
  STOP_CRASH,
  STOP_HANG,
  STOP_MEMORY,
  STOP_REFUSED
};
enum MoveStatus { UNAVAILABLE, ILLEGAL, PLAYED, BEING_CHECKED };

struct Words {
  int64_t *at;
  size_t size, room;
};

/* words.c */

/* Ends the process over a fault that is not the game's. */
__attribute__((noreturn)) void fail(const char *what);

/* Adds zeros, and returns the first of them. */
int64_t *words_add(struct Words *words, size_t count);
/* Adds the count, and then the words. */
void words_add_section(struct Words *reply, const void *words, size_t count);

static inline void words_push(struct Words *words, int64_t word) { *words_add(words, 1) = word; }

/* stop.c: `stop_game` leaves the game that `run_until_stop` runs, and sets `stop_message`. */

extern char stop_message[TEXT_WORDS * sizeof(int64_t)];
__attribute__((noreturn)) void stop_game(enum Stop stop, const char *message);
enum Stop run_until_stop(void (*game)(void));
void stop_at_crashes(void);

/* draws.c */

extern uint64_t draw_state;

/* heap.c: the game's memory, all of which is taken back when a game starts. */

bool heap_open(size_t limit);
void heap_reset(void);

/* flow.c: where the labels went. */

void flow_open(int64_t functions);
void flow_start_message(size_t leaves, bool detailed);

/* Label n stands for leaf `first_leaf + n` until the pass ends. */
void flow_start_pass(size_t first_leaf);
void flow_end_pass(void);

/* Begins a move, or a game's start, which hangs after this many calls and turns of a loop. */
void flow_start_move(int64_t steps);

/* The driver has chosen its move. From here on, what the game does counts. */
void flow_record(void);

void flow_write(struct Words *reply);

/* moves.c: the driver's picks. */

struct Play {
  const int64_t *moves; /* Each is its action, two counts, its values, and each value's leaf. */
  int64_t count;
  int64_t steps, last_steps; /* For each move, and for the last. */
  int64_t first_leaf;        /* -1 labels nothing. */
  bool completes_last;       /* Draws the values that the last move lacks, and stops there. */
  int64_t fresh;             /* Legal moves to draw after the given ones. */
  /* The outcome. */
  struct Words statuses, drawn;
  int64_t leaves; /* Of the moves that were available. */
};

extern struct Play play;

/* For each statement, its action: the number of the first statement with its name. */
extern const int64_t *action_of;
extern int64_t depth_of_bug;

void moves_play(void);

#endif
