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

/* Leaves the game if this failure is known. Otherwise returns its signature, which is a hash of
 * where it came from, or 0 if it could not be survived. */
uint64_t known_failures_meet(int ending, const char *message);

#endif
