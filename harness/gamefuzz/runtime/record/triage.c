#include "triage.h"

#include <fcntl.h>
#include <stdint.h>
#include <unistd.h>

static struct {
  bool is_open;
  int questions, answers;
} triage;

bool triage_open(void) {
  triage.questions = open("gamefuzz-questions", O_WRONLY | O_CLOEXEC);
  triage.answers = open("gamefuzz-answers", O_RDONLY | O_CLOEXEC);
  return triage.is_open = triage.questions >= 0 && triage.answers >= 0;
}

bool triage_is_open(void) { return triage.is_open; }

enum Answer triage_ask(void) {
  uint8_t byte = 0;
  bool is_answered = write(triage.questions, &byte, 1) == 1 && read(triage.answers, &byte, 1) == 1;
  return is_answered ? byte : ANSWER_STOP;
}
