/* A sweep tries each move of a state, and goes on only from the states that are new to it.
 *
 * The wide sweep is breadth-first from the first state, and tells whole states apart. So it finds a
 * shortest way to every state of a small game. A narrow sweep is short, starts from a state of the
 * archive, and looks at little: single values, or a few slots together. It starts with no memory,
 * so what the archive has seen elsewhere is new to it again. Those two only sample the moves of a
 * state that has very many. A thorough sweep tries them all, and can afford that because it goes on
 * only from a new value of a slot that never turns back.
 */
#ifndef GAMEFUZZ_SWEEP_H_
#define GAMEFUZZ_SWEEP_H_

#include <stdbool.h>

enum Breadth { SWEEP_WIDE, SWEEP_NARROW, SWEEP_THOROUGH, BREADTHS };

/* The greatest depth that a wide sweep has reached. */
extern int sweep_depth;

/* Whether a sweep has met a state with far more moves than it tries. */
extern bool sweep_met_many_choices;

/* Must be called before sweep_step, and again if any other rollout has come in between. */
void sweep_resume(enum Breadth breadth);

/* Plays the sweep's next rollout. When a sweep is over, another takes its place. */
void sweep_step(enum Breadth breadth);

/* Ends the sweep, and releases its nodes. */
void sweep_stop(enum Breadth breadth);

#endif
