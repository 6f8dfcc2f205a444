// Reads a state as numbers in fixed slots, from its observation tensor or else from its text.
#ifndef GAMEFUZZ_EXPLORE_READING_H_
#define GAMEFUZZ_EXPLORE_READING_H_

#include <cstdint>
#include <span>

#include "hooks.h"
#include "open_spiel/spiel.h"

namespace gamefuzz {

// Fills the first slots and returns how many. They hold who is to move, how many actions are legal,
// the first player's return if the game is over, and then the view.
//
// A defect in the game's tensor or text makes this fail as a move does. The search then plays the
// game again without reading it, so the failure is a finding only if a check sees it too. A view
// that keeps failing is given up for the next one, and after the last nothing is read.
size_t ReadState(const open_spiel::State& state, open_spiel::Player mover, Choices legal,
                 std::span<int64_t> slots);

}  // namespace gamefuzz

#endif
