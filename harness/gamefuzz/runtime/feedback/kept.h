/* The inputs that a trial keeps, by one rule under every engine. execution/kept.py reads them. */
#ifndef GAMEFUZZ_KEPT_H_
#define GAMEFUZZ_KEPT_H_

#include <stddef.h>
#include <stdint.h>

/* Inputs are kept only if the working folder has a file for them. A variable or a mapping would
 * shift addresses, and so might change the course of the trial. */
void kept_open(void);

/* Keeps the input that has just ended, if it is worth it. The clock stands meanwhile. */
void kept_consider(const uint8_t *data, size_t size);

#endif
