/* Leaves a game that has failed, so that the process can go on to the next message. */
#include <setjmp.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "tracer.h"

char stop_message[TEXT_WORDS * sizeof(int64_t)];

static sigjmp_buf game_left;
static volatile sig_atomic_t in_game;
static enum Stop last_stop;

void stop_game(enum Stop stop, const char *message) {
  last_stop = stop;
  strncpy(stop_message, message, sizeof stop_message - 1);
  siglongjmp(game_left, 1);
}

enum Stop run_until_stop(void (*game)(void)) {
  last_stop = STOP_NONE;
  in_game = true;
  if (!sigsetjmp(game_left, 0)) game();
  in_game = false;
  return last_stop;
}

static void on_fatal_signal(int number, siginfo_t *info, void *) {
  if (!in_game || (info->si_code <= 0 && info->si_pid != getpid())) {
    signal(number, SIG_DFL); /* Not the game's doing. */
    raise(number);
    return;
  }
  stop_game(STOP_CRASH, strsignal(number));
}

void stop_at_crashes(void) {
  static char stack[1 << 16];
  static const int kSignals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT};
  sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
  /* Not blocked in the handler, which is left by a jump. */
  struct sigaction action = {.sa_sigaction = on_fatal_signal,
                             .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
  for (size_t index = 0; index < sizeof kSignals / sizeof *kSignals; index++) {
    sigaction(kSignals[index], &action, NULL);
  }
}
