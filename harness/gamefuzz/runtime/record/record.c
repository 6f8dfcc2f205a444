/* The clock, the cap, and every way in which a trial ends. */
#include "record.h"

#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "crashes.h"
#include "driver.h"
#include "gamefuzz.h"
#include "known_failures.h"
#include "random.h"
#include "rehearsal.h"
#include "stack.h"
#include "transcript.h"
#include "triage.h"

enum { NS_PER_SECOND = 1000000000, CRASH_STATUS = 77, SETUP_STATUS = 78 };

static struct Record unshared;
struct Record *gf_record = &unshared;
struct Settings record_settings;
uint64_t record_picks;
static size_t input_room;
static int64_t cap_ns;
static timer_t cap_timer;
static bool armed, detached;
static bool reached_at_start, reached_in_game;

static int64_t setting(const char *name, int64_t otherwise) {
  const char *text = getenv(name);
  return text ? (int64_t)strtoull(text, NULL, 10) : otherwise;
}

int64_t bug_depth(void) {
  static int64_t depth; /* Read on demand: a game may ask while its globals are initialised. */
  if (!depth) depth = setting("GAMEFUZZ_DEPTH", 1);
  return depth;
}

void gf_in_other(bool inside) { gf_record->in_other = inside; }

static int64_t now_ns(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (int64_t)now.tv_sec * NS_PER_SECOND + now.tv_nsec;
}

/* The harness cannot ask wait4, whose figure includes the process that started this one. */
static int64_t peak_rss_kb(void) {
  static char status[8192];
  int file = open("/proc/self/status", O_RDONLY);
  if (file < 0 || read(file, status, sizeof status - 1) < 0) return 0;
  const char *line = strstr(status, "VmHWM:");
  return line ? strtoll(line + strlen("VmHWM:"), NULL, 10) : 0;
}

void record_copy_text(char *field, size_t room, const char *text) {
  size_t length = strnlen(text, room - 1);
  memcpy(field, text, length);
  field[length] = '\0';
}

/* A sanitizer keeps its lock after a report, and `exit` has destroyed the game's statics. */
static bool can_be_survived(enum Ending ending) {
  return ending != ENDING_CAP && ending != ENDING_REFUSED && ending != ENDING_SANITIZER &&
         ending != ENDING_EXIT;
}

static void note_reached(void) {
  gf_record->reached_ns = armed ? now_ns() - gf_record->started_ns : 0;
  gf_record->reached_execs = gf_record->execs;
  gf_record->has_reached = 1;
}

void gf_bug_reached(void) {
  reached_in_game = true;
  if (!armed) reached_at_start = true; /* The record may not be open yet. */
  if (!gf_record->has_reached) note_reached();
}

/* A deadline of 0 stops the timer. */
static int set_cap_timer(int64_t deadline) {
  struct itimerspec when = {.it_value = {deadline / NS_PER_SECOND, deadline % NS_PER_SECOND}};
  return cap_ns ? timer_settime(cap_timer, TIMER_ABSTIME, &when, NULL) : 0;
}

static bool is_late(int64_t now) {
  return cap_ns && gf_record->started_ns && now - gf_record->started_ns > cap_ns;
}

/* The clock stands while the harness judges a failure: its start moves on by as long as that took.
 * Nothing here allocates, so the wait cannot change the course of a trial. */
static enum Answer hold(enum Ending ending, const char *message, uint64_t signature) {
  set_cap_timer(0);
  int64_t since = now_ns();
  if (is_late(since)) return ANSWER_STOP;
  record_copy_text(gf_record->message, MESSAGE_BYTES, message);
  gf_record->signature = signature;
  gf_record->ended_ns = since;
  __atomic_store_n(&gf_record->held, ending, __ATOMIC_RELEASE);
  enum Answer answer = triage_ask();
  gf_record->message[0] = gf_record->signature = gf_record->ended_ns = 0;
  gf_record->started_ns += now_ns() - since;
  __atomic_store_n(&gf_record->held, ENDING_NONE, __ATOMIC_RELEASE);
  set_cap_timer(gf_record->started_ns + cap_ns);
  return answer;
}

static uint64_t signature_of(enum Ending ending, const char *message) {
  return known_failures_sign(ending, message, ending == ENDING_PLANTED_BUG);
}

/* Leaves the game if the failure is known, or the harness says so. Otherwise gives its signature.
 */
static uint64_t try_to_survive(enum Ending ending, const char *message) {
  uint64_t signature = signature_of(ending, message);
  if (!signature) return 0;
  if (known_failures_has(signature, reached_at_start || reached_in_game)) known_failures_leave();
  if (!triage_is_open()) return signature;
  /* An engine plays the same game many times over, and the answer would be the same. */
  uint64_t game = random_mix(signature + record_picks);
  if (triage_was_asked(game)) known_failures_leave();
  enum Answer answer = hold(ending, message, signature);
  if (answer == ANSWER_STOP) return signature;
  known_failures_add(signature, answer == ANSWER_KNOWN);
  known_failures_leave();
}

/* In an experiment the harness judges failures game by game, so none stands for a later one. */
static void leave_rehearsal(enum Ending ending, const char *message) {
  rehearsal.failure = triage_is_open() ? 0 : signature_of(ending, message);
  known_failures_leave();
}

void record_end(enum Ending ending, const char *message) {
  if (detached) _exit(CRASH_STATUS);
  bool is_caught = is_rehearsing() && rehearsal.catches_failures && can_be_survived(ending);
  if (is_caught && known_failures_can_leave()) leave_rehearsal(ending, message);
  if (gf_record == &unshared) {
    transcript_close();
    fprintf(stderr, "gamefuzz: %s\n", message);
    abort();
  }
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, NULL);
  uint64_t signature = can_be_survived(ending) ? try_to_survive(ending, message) : 0;
  /* The engine has a second thread, which the cap's signal may reach at the same moment. */
  static atomic_flag claimed = ATOMIC_FLAG_INIT;
  while (atomic_flag_test_and_set(&claimed)) pause();

  if (gf_record->ending == ENDING_NONE) {
    int64_t now = now_ns();
    if (is_late(now)) ending = ENDING_CAP;
    if (ending != ENDING_CAP) record_copy_text(gf_record->message, MESSAGE_BYTES, message);
    if (gf_tracing()) stack_capture(gf_record->stack, STACK_SLOTS);
    gf_record->signature = signature;
    gf_record->ended_ns = now;
    gf_record->peak_rss_kb = peak_rss_kb();
    __atomic_store_n(&gf_record->ending, ending, __ATOMIC_RELEASE);
  }
  transcript_close();
  _exit(ending == ENDING_CAP ? EXIT_SUCCESS : CRASH_STATUS);
}

void planted_bug(void) { record_end(ENDING_PLANTED_BUG, "the planted bug fired"); }
void gf_planted_bug(int64_t id) {
  char message[64];
  snprintf(message, sizeof message, "the planted bug %lld fired", (long long)id);
  record_end(ENDING_PLANTED_BUG, message);
}

void gf_failed_assertion(const char *message) { record_end(ENDING_ASSERTION, message); }
void gf_broken_invariant(const char *message) { record_end(ENDING_INVARIANT, message); }
void gf_dead_end(const char *message) { record_end(ENDING_DEAD_END, message); }
void gf_diverged(const char *message) { record_end(ENDING_DIVERGENCE, message); }
void gf_refuse(const char *message) { record_end(ENDING_REFUSED, message); }

/* The start of the clock may have moved on since the timer was set. */
static void on_cap(int number, siginfo_t *info, void *context) {
  (void)number, (void)context;
  if (info->si_code != SI_TIMER) record_end(ENDING_CAP, "");
  if (gf_record->held) return;
  int64_t deadline = gf_record->started_ns + cap_ns;
  if (now_ns() >= deadline) record_end(ENDING_CAP, "");
  set_cap_timer(deadline);
}

static void on_exit_call(void) {
  if (gf_record->in_input) record_end(ENDING_EXIT, "the game called exit");
}

static void setup_failed(const char *what) {
  perror(what);
  _exit(SETUP_STATUS);
}

/* libFuzzer's own time limit has a resolution of one second, and it keeps SIGALRM for itself. */
static void start_cap_timer(void) {
  int flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART;
  sigaction(SIGRTMIN, &(struct sigaction){.sa_sigaction = on_cap, .sa_flags = flags}, NULL);
  struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGRTMIN};
  if (timer_create(CLOCK_MONOTONIC, &event, &cap_timer) ||
      set_cap_timer(gf_record->started_ns + cap_ns)) {
    setup_failed("gamefuzz: cannot set the cap's timer");
  }
}

/* Runs at each process's first input, which is after the engine has set its own handlers. */
static void arm(void) {
  if (reached_at_start && !gf_record->has_reached) note_reached();
  armed = true;
  if (gf_record == &unshared) return;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  crashes_catch(record_end, gf_tracing());
  atexit(on_exit_call);
  gf_record->pid = getpid();
  if (!gf_record->started_ns) gf_record->started_ns = now_ns();
  if (cap_ns) start_cap_timer();
}

static void disarm(void) { armed = false; }

void record_open(void) {
  record_settings.checks = setting("GAMEFUZZ_CHECKS", 0);
  record_settings.wants_state = setting("GAMEFUZZ_WANTS_STATE", 0);
  const char *path = getenv("GAMEFUZZ_RECORD");
  if (!path) return;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  struct stat status;
  int file = open(path, O_RDWR);
  if (file < 0 || fstat(file, &status) || (size_t)status.st_size < sizeof(struct Record)) {
    setup_failed("gamefuzz: cannot open the record");
  }
  void *mapped = mmap(NULL, status.st_size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  if (mapped == MAP_FAILED) setup_failed("gamefuzz: cannot map the record");
  close(file);
  gf_record = mapped;
  input_room = status.st_size - sizeof(struct Record);
  cap_ns = setting("GAMEFUZZ_CAP_NS", 0);
  known_failures_open(getenv("GAMEFUZZ_KNOWN_FAILURES"));
  if (setting("GAMEFUZZ_TRIAGE", 0) && !triage_open()) setup_failed("gamefuzz: cannot open a FIFO");
  pthread_atfork(NULL, NULL, disarm); /* A child inherits no timer. */
}

void record_detach(void) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  transcript_drop();
  if (gf_record != &unshared) memcpy(&unshared, gf_record, offsetof(struct Record, stack));
  gf_record = &unshared;
  detached = true;
}

int64_t record_clock_ns(void) { return now_ns() - gf_record->started_ns; }

void record_input_starts(const uint8_t *data, size_t size) {
  /* An engine that forks would start another child, and change the counts after the ending. */
  if (gf_record->ending != ENDING_NONE) _exit(EXIT_SUCCESS);
  if (!armed) arm();
  if (gf_record != &unshared) {
    if (size > input_room) gf_refuse("an input is longer than the record has room for");
    if (size) memcpy(gf_record->input, data, size);
    gf_record->input_size = size;
  }
  record_exec_starts();
}

size_t record_input_room(void) { return input_room; }

void record_exec_starts(void) {
  gf_record->execs++;
  gf_record->moves_before_input = gf_record->moves;
  gf_record->in_other = gf_record->on_copy = 0;
  reached_in_game = false;
  record_picks = 0;
  __atomic_store_n(&gf_record->in_input, 1, __ATOMIC_RELEASE);
}

void record_input_ends(void) { gf_record->in_input = gf_record->in_driver = 0; }
