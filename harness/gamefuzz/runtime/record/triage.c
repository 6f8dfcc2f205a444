#include "triage.h"

#include <fcntl.h>
#include <stdint.h>
#include <unistd.h>

enum { REMEMBERED_GAMES = 1 << 14 };

static struct {
  bool is_open;
  int questions, answers;
  uint64_t games[REMEMBERED_GAMES];
} triage;

bool triage_open(void) {
  triage.questions = open("gamefuzz-questions", O_WRONLY | O_CLOEXEC);
  triage.answers = open("gamefuzz-answers", O_RDONLY | O_CLOEXEC);
  return triage.is_open = triage.questions >= 0 && triage.answers >= 0;
}

bool triage_is_open(void) { return triage.is_open; }

bool triage_was_asked(uint64_t game) {
  uint64_t *slot = &triage.games[game % REMEMBERED_GAMES];
  bool was_asked = *slot == game;
  *slot = game;
  return was_asked;
}

enum Answer triage_ask(void) {
  uint8_t byte = 0;
  bool is_answered = write(triage.questions, &byte, 1) == 1 && read(triage.answers, &byte, 1) == 1;
  return is_answered ? byte : ANSWER_STOP;
}
