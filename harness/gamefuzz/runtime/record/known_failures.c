#include "known_failures.h"

#include <ctype.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

#include "random.h"
#include "stack.h"

/* Enough to reach the game's own code through a library's ways of failing. */
enum { SIGNATURE_FRAMES = 16 };

static struct {
  const char *signatures;
  bool is_guarding;
  pthread_t player;
  sigjmp_buf after_game;
} known;

void known_failures_open(const char *signatures) { known.signatures = signatures; }

static bool play_guarded(void (*play)(void)) {
  if (sigsetjmp(known.after_game, 1)) return known.is_guarding = false;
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

static bool is_known(uint64_t signature) {
  char *rest = (char *)known.signatures;
  for (uint64_t each; (each = strtoull(rest, &rest, 16));) {
    if (each == signature) return true;
  }
  return false;
}

uint64_t known_failures_meet(int ending, const char *message) {
  if (!known.is_guarding || !pthread_equal(known.player, pthread_self())) return 0;
  uint64_t frames[SIGNATURE_FRAMES];
  size_t size = stack_capture(frames, SIGNATURE_FRAMES) * sizeof *frames;
  uint64_t calls = hash_bytes((const uint8_t *)frames, size);
  uint64_t signature = random_mix(calls + hash_origin(message) + ending) | 1;
  if (is_known(signature)) siglongjmp(known.after_game, 1);
  return signature;
}
