// The four checks that every driver holds, even a benchmark's. The others are in checks/.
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
