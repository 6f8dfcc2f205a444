#include "crashes.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <ucontext.h>
#include <unistd.h>

__attribute__((weak)) void __asan_set_error_report_callback(void (*callback)(const char *));
__attribute__((weak)) void __sanitizer_set_report_fd(void *file);

static CrashHandler end_with;

static const struct {
  int number;
  const char *name;
} kFatalSignals[] = {
    {SIGSEGV, "SIGSEGV (segmentation fault)"},
    {SIGBUS, "SIGBUS (bus error)"},
    {SIGFPE, "SIGFPE (arithmetic error)"},
    {SIGILL, "SIGILL (illegal instruction)"},
    {SIGTRAP, "SIGTRAP (trap)"},
    {SIGABRT, "SIGABRT (abort)"},
};
enum { FATAL_SIGNALS = sizeof kFatalSignals / sizeof *kFatalSignals };

static void on_fatal_signal(int number, siginfo_t *info, void *context) {
  if (info->si_code <= 0 && info->si_pid != getpid()) {
    /* Sent by another process, so not the game's doing: die of it with no ending. */
    signal(number, SIG_DFL);
    raise(number);
    return;
  }
  int index = 0;
  while (kFatalSignals[index].number != number) index++;
  char message[80];
  unsigned long long pc = ((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP];
  snprintf(message, sizeof message, "%s at pc 0x%llx", kFatalSignals[index].name, pc);
  end_with(ENDING_SIGNAL, number == SIGABRT ? kFatalSignals[index].name : message);
}

static void on_sanitizer_report(const char *report) {
  const char *start = strstr(report, "AddressSanitizer");
  end_with(ENDING_SANITIZER, start ? start : report);
}

void crashes_catch(CrashHandler handler, bool is_replay) {
  end_with = handler;
  static char stack[1 << 16]; /* So that a stack overflow is recorded too. */
  sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
  struct sigaction action = {.sa_sigaction = on_fatal_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK};
  for (int index = 0; index < FATAL_SIGNALS; index++) {
    sigaction(kFatalSignals[index].number, &action, NULL);
  }
  if (__asan_set_error_report_callback) __asan_set_error_report_callback(on_sanitizer_report);
  /* The output of a replay is to be the game's alone. The record has the report. */
  if (__sanitizer_set_report_fd && is_replay) {
    __sanitizer_set_report_fd((void *)(intptr_t)open("/dev/null", O_WRONLY));
  }
}
