/* Asks the harness what to do about a failure, through two FIFOs in the working folder. */
#ifndef GAMEFUZZ_TRIAGE_H_
#define GAMEFUZZ_TRIAGE_H_

#include <stdbool.h>
#include <stdint.h>

/* __init__.py has the same answers, and says what each means. */
enum Answer { ANSWER_STOP, ANSWER_KNOWN, ANSWER_KNOWN_UNLESS_REACHED };

/* False if the FIFOs cannot be opened. */
bool triage_open(void);
bool triage_is_open(void);

/* Whether this hash of a failing game has come up before. Old ones may be forgotten. */
bool triage_was_asked(uint64_t game);

/* Tells the harness that the record holds a failure, and waits for its answer. */
enum Answer triage_ask(void);

#endif
