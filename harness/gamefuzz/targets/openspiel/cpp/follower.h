// For other code in the target that follows the game as it is played. If these are defined, a
// driver that is built with checks calls them, whichever checks are on, and never for a copy.
#ifndef GAMEFUZZ_FOLLOWER_H_
#define GAMEFUZZ_FOLLOWER_H_

#include <memory>
#include <vector>

#include "open_spiel/spiel.h"

namespace gamefuzz {

// Called for each state before its checks run.
[[gnu::weak]] void FollowState(const open_spiel::State& state, bool first);

// Called just before a move is applied: one action, or one for each player.
[[gnu::weak]] void FollowMove(const std::vector<open_spiel::Action>& actions);

// What the follower knew at one moment of a game. A copy is null if it cannot be made.
class Following {
 public:
  virtual ~Following() = default;
  virtual std::unique_ptr<Following> Copy() const = 0;
  // Makes the follower go on from that moment, with this copy of its state. It is called once.
  virtual void Resume(const open_spiel::State& state) = 0;
};

// Called between two moves by a search that copies the state.
[[gnu::weak]] std::unique_ptr<Following> SaveFollowing();

}  // namespace gamefuzz

#endif
