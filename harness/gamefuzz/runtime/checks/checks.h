/* The runtime's side of the checks. Drivers use driver.h. */
#ifndef GAMEFUZZ_CHECKS_H_
#define GAMEFUZZ_CHECKS_H_

#include <stddef.h>
#include <stdint.h>

/* Begins the game of this input, whose bytes decide which costly checks run. */
void checks_start(const uint8_t *data, size_t size);

#endif
