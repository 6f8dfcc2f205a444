/* Plays plain.rl's games for as many CPU seconds as the first argument says, from the second as
 * the seed. Prints the number of moves, and then the number of each statement that was played.
 * The games run in a child, which is started again whenever one of them fails. */
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_STATEMENTS = 1024, MICROSECONDS = 1000000, FAR_DEPTH = 1000 };

static struct {
  int64_t moves;
  bool is_played[MOST_STATEMENTS];
} *tally;

void rl_gf_plain_games_(void);

void rl_gf_random__int64_t_r_int64_t(int64_t *drawn, const int64_t *count) {
  *drawn = random() % *count;
}

void rl_gf_played__int64_t(const int64_t *statement) {
  tally->moves++;
  if (*statement >= 0) tally->is_played[*statement] = true;
}

void rl_bug_depth__r_int64_t(int64_t *depth) { *depth = FAR_DEPTH; }

void rl_planted_bug_(void) { _exit(EXIT_FAILURE); }

void rl_planted_bug__int64_t(const int64_t *id) {
  (void)id;
  _exit(EXIT_FAILURE);
}

void gf_rulebook_abort(const char *message) {
  (void)message;
  _exit(EXIT_FAILURE);
}

static int64_t microseconds(struct timeval time) {
  return time.tv_sec * MICROSECONDS + time.tv_usec;
}

static int64_t microseconds_played(void) {
  struct rusage usage;
  getrusage(RUSAGE_CHILDREN, &usage);
  return microseconds(usage.ru_utime) + microseconds(usage.ru_stime);
}

/* Never returns: the timer's signal ends the process, if the game does not. */
static void play(int64_t limit, unsigned seed) {
  struct itimerval timer = {.it_value = {limit / MICROSECONDS, limit % MICROSECONDS}};
  if (setitimer(ITIMER_PROF, &timer, NULL) || !freopen("/dev/null", "w", stdout)) abort();
  srandom(seed);
  rl_gf_plain_games_();
  abort();
}

int main(int argc, char **argv) {
  tally = mmap(NULL, sizeof *tally, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (argc != 3 || tally == MAP_FAILED) return EXIT_FAILURE;
  int64_t limit = (int64_t)(atof(argv[1]) * MICROSECONDS), left;
  srandom((unsigned)atol(argv[2]));
  while ((left = limit - microseconds_played()) > 0) {
    unsigned seed = (unsigned)random();
    pid_t child = fork();
    if (child == 0) play(left, seed);
    if (child < 0 || waitpid(child, NULL, 0) < 0) return EXIT_FAILURE;
  }
  printf("%" PRId64 "\n", tally->moves);
  for (int statement = 0; statement < MOST_STATEMENTS; statement++) {
    if (tally->is_played[statement]) printf("%d\n", statement);
  }
  return EXIT_SUCCESS;
}
