// Loads the game before the clock starts, and keeps one input from affecting the next.
#ifndef GAMEFUZZ_LOADING_H_
#define GAMEFUZZ_LOADING_H_

#include <memory>

#include "open_spiel/spiel.h"

namespace gamefuzz {

// The initial state for one input.
std::unique_ptr<open_spiel::State> StartGame();

// Replaces the game with a newly loaded one.
void Reload();

// Whether the game draws chance outcomes from a generator of its own.
bool SamplesItsOwnChance();

// Whether one input could affect the next through the Game, which is then loaded afresh for each.
bool RemembersInputs();

// Refuses the game if these moves have led to another state before.
void RequireRepeatable(const open_spiel::State& state);

}  // namespace gamefuzz

#endif
