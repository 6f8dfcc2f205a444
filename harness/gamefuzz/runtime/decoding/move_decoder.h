/* The decoder that reads an input move by move, and logs the game that it led to.
 *
 * An input is a header and then attempts, each starting on a byte. The header's first byte says
 * how many attempts may be made up once those run out; the rest only varies the seed, which is a
 * hash of the whole input. So an input alone always gives the same game.
 *
 * The picks of each move played, whether given, made up or repaired, are logged in the form in
 * which an input is read. Any first part of a log is therefore an input that plays the same game
 * up to that point, and with no repairs.
 */
#ifndef GAMEFUZZ_MOVE_DECODER_H_
#define GAMEFUZZ_MOVE_DECODER_H_

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { HEADER_BYTES = 4, LOG_BYTES = 1 << 14 };

/* A first byte of LEVEL_BYTE + level allows 2^level attempts. Any other allows the usual level. */
enum { LEVEL_BYTE = 200, USUAL_LEVEL = 10, HIGHEST_LEVEL = 20 };

/* In a variant that explores, either of these as the first byte says that the rest of the header is
 * the exact number of attempts allowed. The second also asks for every sampled check. */
enum { SEALED_BYTE = 199, CONFIRMING_BYTE = 198 };

struct MoveLog {
  uint64_t hash;    /* Of the input. */
  int attempts;     /* That took bits, and fit in the log. */
  int frontier;     /* Attempts up to the last state that no earlier game reached; 0 if none. */
  int64_t cost;     /* All the attempts of the game. */
  uint8_t *bytes;   /* Without the header. */
  uint16_t *starts; /* The byte at which each attempt starts, and then the log's length. */
};

/* The log of the game being played, which is complete once the input is closed. */
extern struct MoveLog move_log;

/* Whether any game so far has picked raw bytes. */
extern bool has_raw_picks;

/* Logs that the game is in a state that no earlier game reached, or none so soon. Returns the
 * number of attempts that led there, or 0 if the log is full. */
int move_log_mark_frontier(void);

#endif
