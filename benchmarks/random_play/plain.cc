// The plain loop for one of OpenSpiel's sequential games, whose name is the macro GAME.
#include <cstdint>

#include "open_spiel/spiel.h"

extern "C" void rl_gf_plain_game__int64_t_r_int64_t(int64_t* moves, uint64_t* random) {
  static const auto game = [] {
    absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
    return open_spiel::LoadGame(GAME);
  }();
  const auto state = game->NewInitialState();
  for (*moves = 0; !state->IsTerminal(); ++*moves) {
    const std::vector<open_spiel::Action> legal = state->LegalActions();
    *random = *random * 6364136223846793005 + 1442695040888963407;
    state->ApplyAction(legal[(*random >> 32) * legal.size() >> 32]);
  }
}
