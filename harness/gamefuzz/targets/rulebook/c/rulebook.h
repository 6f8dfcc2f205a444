/* The move that an RL driver is making. */
#ifndef GAMEFUZZ_RULEBOOK_H_
#define GAMEFUZZ_RULEBOOK_H_

#include "record.h"

extern struct Move {
  const char *script; /* The values left in the script's line. */
  char *line;         /* Only while tracing. */
  size_t line_size, line_room;
  int64_t statement; /* While tracing, it is -1 until it is chosen. */
  int64_t offered[ACTION_SLOTS];
  int offers;
} rl_move;

/* Adds a value to the move's line. */
void move_write(const char *separator, int64_t value);

/* Forgets the last attempt's statement and offers. It must come before each attempt. */
void rulebook_attempt_starts(void);

#endif
