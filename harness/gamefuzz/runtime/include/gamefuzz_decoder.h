/* A decoder turns the bytes of an input into picks. The `decoder:` of a config defines these four.
 *
 * The driver asks for one pick after another, and makes moves from them. The same input must always
 * give the same picks, or a finding could not be replayed.
 */
#ifndef GAMEFUZZ_DECODER_H_
#define GAMEFUZZ_DECODER_H_

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Starts a new game. The bytes stay valid until it ends, and there may be none. */
void decoder_open(const uint8_t *data, size_t size);

/* Stores a value from 0 to `last`, both included. Returning false ends the game. */
bool decoder_pick(uint64_t last, uint64_t *value);

/* Stores any 64-bit value, for an argument that has no bounds. Returning false ends the game. */
bool decoder_raw(uint64_t *value);

/* The bits used so far. An illegal move that used none ends the game, since it would only recur. */
size_t decoder_position(void);

#ifdef __cplusplus
}
#endif

#endif
