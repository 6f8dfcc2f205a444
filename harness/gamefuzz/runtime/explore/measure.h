/* A measure sums up several slots in one number, which the search then tries to raise. So it can
 * save several stocks at once, or set every flag of a board, although no one slot shows progress.
 * Nothing says which slots belong together, so measures are drawn at random, one after another. */
#ifndef GAMEFUZZ_MEASURE_H_
#define GAMEFUZZ_MEASURE_H_

#include <stdint.h>

void measure_draw(void);

/* Must be called before measure_update, and again if that has missed a reading of the slots. */
void measure_resume(void);

/* The measure of the state that has just been read. */
int64_t measure_update(void);

#endif
