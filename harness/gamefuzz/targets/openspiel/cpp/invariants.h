// What OpenSpiel's API promises of every game. A breach ends the process as a finding.
#ifndef GAMEFUZZ_INVARIANTS_H_
#define GAMEFUZZ_INVARIANTS_H_

#include <vector>

#include "open_spiel/spiel.h"

namespace gamefuzz {

void CheckTurn(const open_spiel::State& state, const std::vector<open_spiel::Action>& legal);
void CheckJointTurn(const std::vector<std::vector<open_spiel::Action>>& legal);
void CheckReturns(const open_spiel::State& terminal);

}  // namespace gamefuzz

#endif
