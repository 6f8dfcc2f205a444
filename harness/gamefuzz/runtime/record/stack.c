#include "stack.h"

#include <setjmp.h>
#include <signal.h>
#include <stdbool.h>
#include <unwind.h>

/* A damaged stack may lead round in a circle through a library, and so never fill the room. */
enum { MOST_FRAMES_VISITED = 4096 };

/* The linker puts these around the binary's code. */
extern const char __executable_start[], __etext[];

static struct {
  uintptr_t outermost;
  uint64_t *addresses;
  int count, room, visited;
  sigjmp_buf give_up;
} walk;

void stack_starts_at(const void *frame) { walk.outermost = (uintptr_t)frame; }

static _Unwind_Reason_Code visit_frame(struct _Unwind_Context *frame, void *unused) {
  (void)unused;
  if (walk.outermost && _Unwind_GetCFA(frame) > walk.outermost) return _URC_END_OF_STACK;
  int was_interrupted;
  uintptr_t address = _Unwind_GetIPInfo(frame, &was_interrupted);
  if (!was_interrupted) address--; /* A return address may already belong to the next line. */
  if (address >= (uintptr_t)__executable_start && address < (uintptr_t)__etext) {
    walk.addresses[walk.count++] = address;
  }
  bool goes_on = walk.count < walk.room && ++walk.visited < MOST_FRAMES_VISITED;
  return goes_on ? _URC_NO_REASON : _URC_END_OF_STACK;
}

static void on_unreadable_frame(int number) { siglongjmp(walk.give_up, number); }

int stack_capture(uint64_t *addresses, int room) {
  walk.addresses = addresses;
  walk.room = room;
  walk.count = walk.visited = 0;
  struct sigaction guard = {.sa_handler = on_unreadable_frame, .sa_flags = SA_ONSTACK}, usual;
  sigset_t fault, mask;
  sigemptyset(&fault);
  sigaddset(&fault, SIGSEGV);
  sigaction(SIGSEGV, &guard, &usual);
  pthread_sigmask(SIG_UNBLOCK, &fault, &mask);
  if (!sigsetjmp(walk.give_up, 0)) _Unwind_Backtrace(visit_frame, NULL);
  pthread_sigmask(SIG_SETMASK, &mask, NULL);
  sigaction(SIGSEGV, &usual, NULL);
  return walk.count;
}
