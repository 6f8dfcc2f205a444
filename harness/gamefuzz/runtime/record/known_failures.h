/* Failures that the harness has already triaged. One of these ends its game but not the process, so
 * a bug that most inputs meet does not keep the fuzzer from those behind it. */
#ifndef GAMEFUZZ_KNOWN_FAILURES_H_
#define GAMEFUZZ_KNOWN_FAILURES_H_

#include <stdbool.h>
#include <stdint.h>

/* Takes the signatures in hexadecimal, separated by spaces. NULL turns signatures off. */
void known_failures_open(const char *signatures);

/* Calls `play`. False if that ended in a known failure, which leaks what the game had allocated. */
bool known_failures_guard(void (*play)(void));

/* The same for a rehearsal. If it `catches_failures`, any failure is left as a known one is. */
bool known_failures_rehearse(void (*play)(void), bool catches_failures);

/* Whether a failure in this thread would be in a game that can be left. */
bool known_failures_can_leave(void);

/* The signature of a failure, or 0 if it is not in a game that can be left. It stands for the call
 * stack, unless the message alone says which failure this is. */
uint64_t known_failures_sign(int ending, const char *message, bool by_message);

/* A failure may be known only for games that have not reached the edited code of a real bug. */
bool known_failures_has(uint64_t signature, bool has_reached_bug);
void known_failures_add(uint64_t signature, bool even_if_reached);

/* Leaves the game whose failure has a signature. */
__attribute__((noreturn)) void known_failures_leave(void);

#endif
