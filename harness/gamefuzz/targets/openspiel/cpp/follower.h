// For other code in the target that follows the game as it is played. If these are defined, a
// driver that is built with checks calls them, whichever checks are on, and never for a copy.
#ifndef GAMEFUZZ_FOLLOWER_H_
#define GAMEFUZZ_FOLLOWER_H_

#include <vector>

#include "open_spiel/spiel.h"

namespace gamefuzz {

// Called for each state before its checks run.
[[gnu::weak]] void FollowState(const open_spiel::State& state, bool first);

// Called just before a move is applied: one action, or one for each player.
[[gnu::weak]] void FollowMove(const std::vector<open_spiel::Action>& actions);

}  // namespace gamefuzz

#endif
