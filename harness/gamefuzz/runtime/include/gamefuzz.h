/* How a C++ benchmark game meets the harness. An RL game declares the same two as `ext fun`. */
#ifndef GAMEFUZZ_H_
#define GAMEFUZZ_H_

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The depth of this trial's bug: at least 1, and constant for the life of the process. */
int64_t bug_depth(void);

/* Ends the trial as `found`. No other way of crashing does. */
__attribute__((noreturn)) void planted_bug(void);

#ifdef __cplusplus
}

namespace gamefuzz {
/* Thrown by a game to refuse an action, before it changes its state. */
struct BadAction {};
}  // namespace gamefuzz

/* Written once at file scope by a game that survives any action, by throwing BadAction if need be.
 * With the `unchecked_actions` difference, os-blackbox then does not ask for the legal actions. */
#define GAMEFUZZ_GAME_CHECKS_ACTIONS extern "C" const bool gf_game_checks_actions = true;
#endif

#endif
