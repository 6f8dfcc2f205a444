// What a player with no legal action submits at a simultaneous node.
//
// spiel.h and OpenSpiel's own tests pass 0, but some games insist on kInvalidAction. A game gets 0
// unless a copy of its state refuses that and accepts the other.
#ifndef GAMEFUZZ_IDLE_H_
#define GAMEFUZZ_IDLE_H_

#include <vector>

#include "open_spiel/spiel.h"

namespace gamefuzz {

// Applies the joint move, with the idle players' part filled in.
void ApplyJointMove(open_spiel::State& state,
                    const std::vector<std::vector<open_spiel::Action>>& legal,
                    std::vector<open_spiel::Action>& joint);

// Forgets what the last game accepted, so that an input alone decides its game.
void ForgetIdleAction();

}  // namespace gamefuzz

#endif
