// Attaches the library to the record, and notes where the program crashes.
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

#include "library.h"

enum { MOST_SKIPPED_FRAMES = 32 };
static const int FAULTS[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP};
// A fault in one of these is their caller's.
static const char* const RUNTIMES[] = {"libc.so", "libstdc++.so", "libgcc_s.so", "tracer.so"};

struct Record* record;

void* next_definition(const char* name) {
  int error = errno;
  void* function = dlsym(RTLD_NEXT, name);
  errno = error;
  return function;
}

static bool is_runtime(const char* module) {
  for (size_t at = 0; at < sizeof RUNTIMES / sizeof *RUNTIMES; at++) {
    if (strncmp(module, RUNTIMES[at], strlen(RUNTIMES[at])) == 0) return true;
  }
  return false;
}

static void note_place(const greg_t* registers) {
  // Every other frame's address follows its instruction, and the unwinder expects that.
  struct Frame frame = {registers[REG_RIP] + 1, registers[REG_RSP], registers[REG_RBP]};
  for (int depth = 0; depth < MOST_SKIPPED_FRAMES; depth++) {
    struct Place place = place_of(frame.pc - 1);
    if (!place.module) return;
    if (!is_runtime(place.module)) {
      snprintf(record->note, sizeof record->note, "%s+%#lx",
               *place.module ? place.module : program_invocation_short_name, place.offset);
      return;
    }
    if (!unwind(&frame)) return;
  }
}

// The sandbox learns from this of a fault in a process that is not its own child.
static void on_fault(int number, siginfo_t* details, void* context) {
  (void)details;
  is_in_tracer = true;
  note_place(((ucontext_t*)context)->uc_mcontext.gregs);
  record->fault = number;
  raise(number);
}

__attribute__((constructor)) static void attach(void) {
  int file = open(RECORD_PATH, O_RDWR | O_CLOEXEC);
  if (file < 0) return;
  void* shared = mmap(NULL, sizeof *record, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  close(file);
  if (shared == MAP_FAILED) return;
  record = shared;
  struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_RESETHAND};
  for (size_t at = 0; at < sizeof FAULTS / sizeof *FAULTS; at++) {
    struct sigaction present;
    if (sigaction(FAULTS[at], NULL, &present) == 0 && present.sa_handler == SIG_DFL) {
      sigaction(FAULTS[at], &action, NULL);
    }
  }
}
