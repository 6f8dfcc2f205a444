#ifndef GAMEFUZZ_MOVE_MUTATOR_H_
#define GAMEFUZZ_MOVE_MUTATOR_H_

/* Tells the move mutator that a game is over, so that it can keep the game's log. */
void move_mutator_learn(void);

#endif
