/* Growing arrays of 64-bit words, of which requests, replies and tables are made. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tracer.h"

enum { SPARE_WORDS = 64, FAILED_STATUS = 78 };

void fail(const char *what) {
  perror(what);
  _exit(FAILED_STATUS);
}

int64_t *words_add(struct Words *words, size_t count) {
  if (!words->at || words->size + count > words->room) {
    words->room = 2 * (words->size + count) + SPARE_WORDS;
    words->at = realloc(words->at, words->room * sizeof *words->at);
    if (!words->at) fail("cannot allocate");
  }
  words->size += count;
  return memset(words->at + words->size - count, 0, count * sizeof *words->at);
}

void words_add_section(struct Words *reply, const void *words, size_t count) {
  words_push(reply, count);
  if (count) memcpy(words_add(reply, count), words, count * sizeof(int64_t));
}
