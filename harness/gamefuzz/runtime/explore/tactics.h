/* The kinds of rollout that need no memory of their own. Each call plays one. */
#ifndef GAMEFUZZ_TACTICS_H_
#define GAMEFUZZ_TACTICS_H_

#include "archive.h"

/* Plays a random game from the start, as fast as can be. Only its edges and length are entered. */
void tactics_play_game(void);

/* Plays a random game from the start, and enters every state. */
void tactics_survey_game(void);

/* Plays the moves in these bytes of an input, and enters every state. */
void tactics_study(const uint8_t *bytes, size_t size);

/* Plays on from the cell's state, or from a little before it, or with an earlier move changed. */
void tactics_vary(struct Cell *cell);

/* Changes one move of the cell's route, keeps the others, and plays on only while that pays. */
void tactics_tweak(struct Cell *cell);

#endif
