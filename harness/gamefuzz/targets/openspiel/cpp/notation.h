// Moves as lines of text, which outlive a rebuild:
//
//   x(1,1) [4]               the action's string, then its number
//   chance: Deal 7 [7]
//   Rock [0] | - | Paper [1]  one part a player; `-` has nothing to do
//
// When a line is read the string decides, and the number only tells equal strings apart. Either
// may be left out. Each function here also describes the attempt to the runtime.
#ifndef GAMEFUZZ_NOTATION_H_
#define GAMEFUZZ_NOTATION_H_

#include <vector>

#include "open_spiel/spiel.h"

namespace gamefuzz {

void WriteMove(const open_spiel::State& state, const std::vector<open_spiel::Action>& legal,
               open_spiel::Action action);

void WriteJointMove(const open_spiel::State& state,
                    const std::vector<std::vector<open_spiel::Action>>& legal,
                    const std::vector<open_spiel::Action>& joint);

// These are false if the line names no legal move, or more than one.
bool ReadMove(const open_spiel::State& state, const std::vector<open_spiel::Action>& legal,
              const char* line, open_spiel::Action& action);

bool ReadJointMove(const open_spiel::State& state,
                   const std::vector<std::vector<open_spiel::Action>>& legal, const char* line,
                   std::vector<open_spiel::Action>& joint);

}  // namespace gamefuzz

#endif
