// The checks that look at one state. Each is called inside Run, and ends in Breach if it fails.
#ifndef GAMEFUZZ_CHECKS_PROMISES_H_
#define GAMEFUZZ_CHECKS_PROMISES_H_

#include <vector>

#include "hooks.h"
#include "open_spiel/spiel.h"

namespace gamefuzz {

// actions.cc
void CheckCurrentPlayer(const open_spiel::State& state, const open_spiel::Game& game, bool is_over);
void CheckOthersCannotAct(const open_spiel::State& state, const open_spiel::Game& game);
void CheckActionRange(const open_spiel::State& state, const open_spiel::Game& game,
                      Choices choices);
void CheckChanceOutcomes(const open_spiel::State& state);
void CheckActionStrings(const open_spiel::State& state, Choices choices);

// payoffs.cc
// Whether the game says anything about how its players' returns are related.
bool ConstrainsUtilities(const open_spiel::Game& game);
void CheckUtilitySum(const open_spiel::State& terminal, const open_spiel::Game& game);
// Adds the state's rewards to `earned`, which must then equal its returns.
void CheckRewards(const open_spiel::State& state, std::vector<double>& earned);

// views.cc
void CheckObservations(const open_spiel::State& state, const open_spiel::Game& game);
void CheckInformationStates(const open_spiel::State& state, const open_spiel::Game& game);
void CheckResampling(const open_spiel::State& state);

}  // namespace gamefuzz

#endif
