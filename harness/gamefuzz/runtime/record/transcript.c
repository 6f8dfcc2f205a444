#include "transcript.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "driver.h"

static int transcript_file = -1;
static char unwritten[1 << 16];
static size_t unwritten_size;
static void (*before_close)(void);
static char *script_rest;
static const char *script_line;

bool transcript_open(const char *path) {
  transcript_file = open(path, O_WRONLY | O_CREAT | O_TRUNC, 0600);
  return transcript_file >= 0;
}

void transcript_before_close(void (*write_last_line)(void)) { before_close = write_last_line; }

bool gf_tracing(void) { return transcript_file >= 0; }

static void flush_transcript(void) {
  /* After a failed write the last line never arrives, which is how the harness can tell. */
  if (write(transcript_file, unwritten, unwritten_size) != (ssize_t)unwritten_size) {
    transcript_file = -1;
  }
  unwritten_size = 0;
}

static void put(char character) {
  if (unwritten_size == sizeof unwritten) flush_transcript();
  unwritten[unwritten_size++] = character;
}

void transcript_write(char mark, const char *text) {
  if (!gf_tracing()) return;
  put(mark);
  for (; *text; text++) put(*text == '\n' ? ' ' : *text);
  put('\n');
}

void gf_describe(const char *move) { transcript_write('?', move); }

void transcript_close(void) {
  if (!gf_tracing()) return;
  if (before_close) before_close();
  put('\n');
  transcript_write('.', "");
  flush_transcript();
}

void transcript_drop(void) { transcript_file = -1; }

void script_open(char *text) { script_rest = text; }

bool script_is_open(void) { return script_rest != NULL; }

bool script_advance(void) {
  script_line = *script_rest ? script_rest : NULL;
  script_rest += strcspn(script_rest, "\n");
  if (*script_rest) *script_rest++ = '\0';
  return script_line != NULL;
}

const char *gf_script_line(void) { return script_line; }
