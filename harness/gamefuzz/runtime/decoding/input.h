/* Where picks come from. plain_input.c asks a decoder for each one. move_decoder.c reads whole
 * moves, and can go on past the end of the input. */
#ifndef GAMEFUZZ_INPUT_H_
#define GAMEFUZZ_INPUT_H_

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

void input_open(const uint8_t *data, size_t size);
void input_close(void);

/* Called before each attempt, with the fate of the one before. False ends the game. */
bool input_next_attempt(bool rejected);

/* These return false when the input has run out. */
bool input_pick(uint64_t last, uint64_t *value);
bool input_raw(uint64_t *value);

/* Says that the next pick is among these action statements. */
void input_favour(const int64_t *statements, int count);

/* Whether this attempt's picks come from a seed, since the input had run out before it. */
bool input_is_made_up(void);

/* A seed for the repair of this attempt. The input decides it, and loses no bits to it. */
uint64_t input_seed(void);

/* Says that an enumeration is trying another move in place of this attempt's, with these picks. */
void input_replace(void);
void input_note_pick(uint64_t last, uint64_t value);
void input_note_raw(uint64_t value);

/* The same for a move that differs only in the value of its last pick, which had a choice. */
void input_amend(uint64_t last, uint64_t value);

/* The whole input, for a driver that decodes it by itself. Only plain_input.c has this. */
const uint8_t *input_whole(size_t *size);

/* The bits used so far. */
size_t input_position(void);

#endif
