/* How a C++ benchmark game meets the harness. An RL game declares the same as `ext fun`. */
#ifndef GAMEFUZZ_H_
#define GAMEFUZZ_H_

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The depth of this trial's bug: at least 1, and constant for the life of the process. */
int64_t bug_depth(void);

/* Says that the game's planted bug has fired. */
__attribute__((noreturn)) void planted_bug(void);

/* The same for one of several planted bugs. C++ and RL write `planted_bug(id)`. */
__attribute__((noreturn)) void gf_planted_bug(int64_t id);

/* Called where the edited code of a real bug starts, so that a trial knows when it first ran. */
void gf_bug_reached(void);

#ifdef __cplusplus
}

__attribute__((noreturn)) inline void planted_bug(int64_t id) { gf_planted_bug(id); }

namespace gamefuzz {
/* Thrown by a game to refuse an action, before it changes its state. */
struct BadAction {};
}  // namespace gamefuzz

/* Written once at file scope by a game that survives any action, by throwing BadAction if need be.
 * With the `unchecked_actions` difference, os-blackbox then does not ask for the legal actions. */
#define GAMEFUZZ_GAME_CHECKS_ACTIONS extern "C" const bool gf_game_checks_actions = true;
#endif

#endif
