#include "known_failures.h"

#include <ctype.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "random.h"
#include "rehearsal.h"
#include "stack.h"

/* Enough to reach the game's own code through a library's ways of failing. */
enum { SIGNATURE_FRAMES = 16 };
/* Beyond so many, the harness is asked again each time. */
enum { LEARNT_SLOTS = 4096 };

static struct {
  const char *signatures;
  bool is_guarding;
  pthread_t player;
  sigjmp_buf after_game;
  bool has_mask;
  sigset_t mask; /* Saved once, since sigsetjmp would make a system call for every input. */
  int learnt_count;
  struct Learnt {
    uint64_t signature;
    bool even_if_reached;
  } learnt[LEARNT_SLOTS];
} known;

struct Rehearsal rehearsal;

void known_failures_open(const char *signatures) { known.signatures = signatures; }

static bool play_guarded(void (*play)(void)) {
  if (!known.has_mask) known.has_mask = !pthread_sigmask(SIG_SETMASK, NULL, &known.mask);
  if (sigsetjmp(known.after_game, 0)) {
    pthread_sigmask(SIG_SETMASK, &known.mask, NULL);
    return known.is_guarding = false;
  }
  known.player = pthread_self();
  known.is_guarding = true;
  play();
  known.is_guarding = false;
  return true;
}

bool known_failures_guard(void (*play)(void)) {
  if (known.signatures) return play_guarded(play);
  play();
  return true;
}

bool known_failures_rehearse(void (*play)(void), bool catches_failures) {
  rehearsal.catches_failures = catches_failures;
  return catches_failures ? play_guarded(play) : known_failures_guard(play);
}

bool known_failures_can_leave(void) {
  return known.is_guarding && pthread_equal(known.player, pthread_self());
}

/* A compiler may give several failures one call. The "file:line" or the "check:" that a message
 * starts with still tells them apart. Other numbers are values, which vary from game to game. */
static uint64_t hash_origin(const char *message) {
  const char *colon = message + strcspn(message, ":\n");
  if (*colon != ':') return 0;
  uint64_t hash = isdigit((unsigned char)colon[1]) ? strtoull(colon + 1, NULL, 10) : 0;
  for (; message < colon; message++) {
    if (isalpha((unsigned char)*message)) hash = random_mix(hash + *message);
  }
  return hash;
}

bool known_failures_has(uint64_t signature, bool has_reached_bug) {
  for (const struct Learnt *it = known.learnt; it < known.learnt + known.learnt_count; it++) {
    if (it->signature == signature && (it->even_if_reached || !has_reached_bug)) return true;
  }
  char *rest = (char *)known.signatures;
  for (uint64_t each; (each = strtoull(rest, &rest, 16));) {
    if (each == signature) return true;
  }
  return false;
}

void known_failures_add(uint64_t signature, bool even_if_reached) {
  if (known.learnt_count < LEARNT_SLOTS && !known_failures_has(signature, even_if_reached)) {
    known.learnt[known.learnt_count++] = (struct Learnt){signature, even_if_reached};
  }
}

void known_failures_leave(void) { siglongjmp(known.after_game, 1); }

uint64_t known_failures_sign(int ending, const char *message, bool by_message) {
  if (!known_failures_can_leave()) return 0;
  if (by_message) return hash_bytes((const uint8_t *)message, strlen(message)) | 1;
  uint64_t frames[SIGNATURE_FRAMES];
  size_t size = stack_capture(frames, SIGNATURE_FRAMES) * sizeof *frames;
  uint64_t calls = hash_bytes((const uint8_t *)frames, size);
  return random_mix(calls + hash_origin(message) + ending) | 1;
}
