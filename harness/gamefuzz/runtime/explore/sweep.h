/* A sweep is a breadth-first search that goes on only from states that are new to it.
 *
 * The wide sweep starts from the first state and tells whole states apart, so it finds a shortest
 * way to every state of a small game. A narrow sweep is short, starts from a state of the archive,
 * and looks at little: single values, pairs of values, or a few slots together. It starts with no
 * memory, so what the archive has seen elsewhere is new to it again.
 */
#ifndef GAMEFUZZ_SWEEP_H_
#define GAMEFUZZ_SWEEP_H_

#include <stdbool.h>
#include <stdint.h>

enum Breadth { SWEEP_WIDE, SWEEP_NARROW, BREADTHS };

/* How many times the wide sweep has gone one move deeper. */
extern int64_t sweep_layers;

/* Must be called before sweep_step, and again if any other rollout has come in between. */
void sweep_resume(enum Breadth breadth);

/* Plays the sweep's next rollout. When a sweep is over, another takes its place. */
void sweep_step(enum Breadth breadth);

/* Ends the sweep, and releases its nodes. */
void sweep_stop(enum Breadth breadth);

#endif
