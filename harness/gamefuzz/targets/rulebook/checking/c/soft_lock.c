/* Proves that a game can never end from the state in which an input has left it.
 *
 * The proof is a closed set of states: every legal move of each has been tried, leads to another
 * of them, and does not end the game. Whatever falls short of that gives no warning. The moves are
 * tried in a forked child, so that they neither count as played nor reach the fuzzer as coverage,
 * and so that a move which crashes costs only the proof.
 */
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "attempt.h"
#include "driver.h"
#include "frame.h"
#include "random.h"
#include "record.h"
#include "rulebook.h"

enum {
  MOST_STATES = 4096,
  TABLE_SLOTS = 2 * MOST_STATES,
  /* Work is counted in units of roughly the time of one move in a small game. */
  BYTES_A_UNIT = 32,
  FORK_UNITS = 5000,
  MOST_UNITS = 200000,
  MOVES_A_UNIT = 20, /* While fuzzing, this many moves are played for each unit that proofs take. */
  MOST_CPU_MICROSECONDS = 250000, /* Only a move that hangs, or nearly does, gets this far. */
};

/* What the child tells its parent, through shared memory. */
static struct Outcome {
  int64_t units;
  bool is_proved;
  uint8_t played[ACTION_SLOTS];
} *outcome;

static struct {
  bool is_running;
  struct Snapshot *table[TABLE_SLOTS];
  struct Snapshot *pending[MOST_STATES]; /* The states whose moves are still to be tried. */
  int states, pending_count;
  struct Snapshot *current;
  int64_t moves_before; /* The record's count of moves when `current` got its turn. */
} search;

/* Adds the game's state to the set, unless it is there. Leaves the child if it rules a proof out.
 */
static void note_state(void) {
  static struct Snapshot state = {.skips_tallies = true};
  frame_save(&state);
  outcome->units += 1 + state.size / BYTES_A_UNIT;
  if (frame_is_done() || state.has_pointer || outcome->units > MOST_UNITS) _exit(EXIT_SUCCESS);
  size_t slot = hash_bytes(state.bytes, state.size) % TABLE_SLOTS;
  for (; search.table[slot]; slot = (slot + 1) % TABLE_SLOTS) {
    if (snapshots_equal(search.table[slot], &state)) return;
  }
  struct Snapshot *kept = malloc(sizeof *kept);
  if (!kept || ++search.states > MOST_STATES) _exit(EXIT_SUCCESS);
  *kept = state;
  state = (struct Snapshot){.skips_tallies = true};
  search.table[slot] = search.pending[search.pending_count++] = kept;
}

/* Sets up the child's next attempt, or leaves the child. A rejected attempt's state is noted too,
 * since a precondition may have changed it. */
static void next_attempt(void) {
  note_state();
  if (!search.current || !attempt_list_next()) {
    /* A state with no move at all is a dead end, which is another check's to report. */
    bool has_moved = gf_record->moves > search.moves_before;
    if (search.current && !(attempt_list_is_whole() && has_moved)) _exit(EXIT_SUCCESS);
    if (!search.pending_count) {
      memcpy(outcome->played, gf_record->actions_played, ACTION_SLOTS);
      outcome->is_proved = true;
      _exit(EXIT_SUCCESS);
    }
    search.current = search.pending[--search.pending_count];
    search.moves_before = gf_record->moves;
    attempt_list_moves();
  }
  frame_load(search.current);
  rulebook_attempt_starts();
}

static void start_child(void) {
  record_detach();
  memset(gf_record->actions_played, 0, ACTION_SLOTS);
  close(STDOUT_FILENO);
  close(STDERR_FILENO);
  signal(SIGPROF, SIG_DFL);
  setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_usec = MOST_CPU_MICROSECONDS}, NULL);
  search.is_running = true;
}

static void warn(void) {
  char text[WARNING_BYTES] = "soft_lock: the game can never end from here; its only moves are";
  const char *separator = " ";
  for (int statement = 0; statement < ACTION_SLOTS; statement++) {
    if (!outcome->played[statement]) continue;
    size_t used = strlen(text);
    snprintf(text + used, sizeof text - used, "%s%s", separator, gf_statement_names[statement]);
    separator = ", ";
  }
  gf_warn(text);
}

/* Returns true in the child, and false in the parent once the child is done. */
static bool forks_search(void) {
  static int64_t next_turn;
  int64_t clock = gf_record->moves + gf_record->execs;
  if (!gf_check_enabled(CHECK_SOFT_LOCK) || (clock < next_turn && !gf_confirming())) return false;
  gf_check_ran(CHECK_SOFT_LOCK);
  if (!outcome) {
    outcome = mmap(0, sizeof *outcome, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (outcome == MAP_FAILED) gf_refuse("out of memory");
  }
  *outcome = (struct Outcome){0};
  pid_t child = fork();
  if (child == 0) {
    start_child();
    return true;
  }
  int status = 0;
  while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  if (outcome->is_proved) warn();
  bool timed_out = WIFSIGNALED(status) && WTERMSIG(status) == SIGPROF;
  next_turn = clock + MOVES_A_UNIT * (FORK_UNITS + (timed_out ? MOST_UNITS : outcome->units));
  return false;
}

/* The driver makes one attempt at a move for each time that this gives true. */
void rl_gf_explore__r_bool(bool *more) {
  *more = search.is_running || (!frame_is_done() && forks_search());
  if (*more) next_attempt();
}
