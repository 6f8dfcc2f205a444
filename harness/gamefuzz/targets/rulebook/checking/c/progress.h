/* What the checks remember of a game, from one state to the next. */
#ifndef GAMEFUZZ_PROGRESS_H_
#define GAMEFUZZ_PROGRESS_H_

#include <stdint.h>

struct Progress {
  int64_t moves_before; /* The record's count of moves when this game started. */
  int64_t moves;        /* Those of this game, at the state that is being checked. */
  int64_t players;      /* 0 if the game does not say. */
  int64_t current;      /* The player to move, or CHANCE, or NOBODY if the hook gave neither. */
  int64_t mover;        /* The last player to have moved, leaving chance aside. */
  int64_t scores;       /* How many have been asked for in this state. */
};

/* Turns the checks to a new game. They keep `progress` up to date until they turn to another. */
void progress_start(struct Progress *progress, int64_t *frame);

/* Turns them to a game that they have followed before, or to a copy of both its parts. */
void progress_resume(struct Progress *progress, int64_t *frame, int64_t moves);

#endif
