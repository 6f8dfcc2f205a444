// The checks that make a second state, which must look like the first. Each is called inside Run.
// None changes the state that is being played.
#ifndef GAMEFUZZ_CHECKS_COPIES_H_
#define GAMEFUZZ_CHECKS_COPIES_H_

#include <memory>
#include <optional>
#include <vector>

#include "checks/snapshot.h"
#include "open_spiel/spiel.h"

namespace gamefuzz {

// A move that has been played.
struct Step {
  open_spiel::Player player;
  std::vector<open_spiel::Action> actions;
  std::optional<Snapshot> before;
};

std::unique_ptr<open_spiel::State> CheckedClone(const open_spiel::State& state,
                                                const Snapshot& now);

// `clone` was made before the step, which has since been played on its original.
void CheckCloneFollows(open_spiel::State& clone, const Step& step, const Snapshot& after);

void CheckUndo(const open_spiel::State& state, const Step& step, const Snapshot& after);

// Undoes all the steps, last first, and compares the state wherever one has a snapshot.
void CheckUndoOfAll(const open_spiel::State& state, const std::vector<Step>& steps);

void CheckSerialisation(const open_spiel::State& state, const open_spiel::Game& game);

}  // namespace gamefuzz

#endif
