/* Moves as lines of text: the transcript that a replay writes, and the script that it may read.
 *
 * A transcript has "?" and the move for each attempt that reaches the game, then "+" if it was
 * played or "~" if not. "<" takes back the last "+", for a move that the game then refused. "-"
 * stands for a line of the script that was not legal, "!" for a move that the driver was still
 * choosing at the ending, "=" starts each game of a batch, and "." ends a transcript that is whole.
 */
#ifndef GAMEFUZZ_TRANSCRIPT_H_
#define GAMEFUZZ_TRANSCRIPT_H_

#include <stdbool.h>

/* Returns false if the file cannot be created. */
bool transcript_open(const char *path);
void transcript_write(char mark, const char *text);

/* Lets a driver write down the move that it was still choosing at the ending. */
void transcript_before_close(void (*write_last_line)(void));

/* Safe in a signal handler. */
void transcript_close(void);

/* Writes nothing more, for a forked child. */
void transcript_drop(void);

/* Takes over `text`, which holds one move a line. */
void script_open(char *text);
bool script_is_open(void);

/* Goes to the next line, which gf_script_line then gives. False after the last. */
bool script_advance(void);

#endif
