/* Random play numbers its games, so that any of them can be played again from its number. */
#ifndef GAMEFUZZ_SEED_MUTATOR_H_
#define GAMEFUZZ_SEED_MUTATOR_H_

#include <stdint.h>

#include "move_decoder.h"

enum { SEED_INPUT_BYTES = HEADER_BYTES + sizeof(uint64_t) };

/* Writes the input of a game: a header, and then the number itself, little-endian. */
void write_numbered_input(uint8_t data[SEED_INPUT_BYTES], uint64_t number);

#endif
