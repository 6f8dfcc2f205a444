#include "idle.h"

#include <algorithm>
#include <memory>

#include "failures.h"

namespace gamefuzz {
namespace {

// The one that this game accepted last. A move that fails with both is applied with it, so that
// the failure reported is the move's own.
open_spiel::Action idle_action = 0;

}  // namespace

void ApplyJointMove(open_spiel::State& state,
                    const std::vector<std::vector<open_spiel::Action>>& legal,
                    std::vector<open_spiel::Action>& joint) {
  const auto fill = [&](open_spiel::Action idle) {
    for (size_t player = 0; player < legal.size(); ++player) {
      if (legal[player].empty()) joint[player] = idle;
    }
  };
  const auto accepts = [&](open_spiel::Action idle) {
    fill(idle);
    const std::unique_ptr<open_spiel::State> copy = state.Clone();
    return !FailureOf([&] { copy->ApplyActions(joint); });
  };
  if (std::ranges::any_of(legal, [](const auto& own) { return own.empty(); })) {
    const open_spiel::Action other = idle_action ? 0 : open_spiel::kInvalidAction;
    if (!accepts(idle_action) && accepts(other)) idle_action = other;
    fill(idle_action);
  }
  state.ApplyActions(joint);
}

void ForgetIdleAction() { idle_action = 0; }

}  // namespace gamefuzz
