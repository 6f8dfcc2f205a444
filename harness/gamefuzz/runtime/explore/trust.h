/* How far the search relies on a game's copies, on its readings, and on its repeating itself. */
#ifndef GAMEFUZZ_TRUST_H_
#define GAMEFUZZ_TRUST_H_

#include <stdbool.h>

/* Plays a state's route again from the start, and gives up copies if that leads elsewhere. */
void trust_audit(void);

/* Notes what was running when a rollout failed, and ends that rollout. */
void trust_note_failure(void);

/* Says that the engine has played that rollout's moves, and nothing went wrong. */
void trust_doubt(void);

/* False once failures have not recurred with no copy to blame. They then count at once, since the
 * harness has to tell the user of a game that does not repeat itself. */
bool trust_game_repeats(void);

#endif
