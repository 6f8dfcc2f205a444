// The moments at which a driver that is built with checks hands them the state.
#ifndef GAMEFUZZ_HOOKS_H_
#define GAMEFUZZ_HOOKS_H_

#include <span>
#include <vector>

#include "open_spiel/spiel.h"

namespace gamefuzz {

// One action, or at a simultaneous node one for each player.
using Move = std::span<const open_spiel::Action>;
// The legal actions: one list, one for each player, or none at a final or mean-field node.
using Choices = std::span<const std::vector<open_spiel::Action>>;

void AtStart(const open_spiel::State& state);
// Called once for every state of the game, the first and the final one included.
void AtState(const open_spiel::State& state, Choices choices);
void BeforeMove(const open_spiel::State& state, Move move);
void AfterMove(const open_spiel::State& state, Move move);
// A mean-field node has been given its distribution.
void AfterUpdate(const open_spiel::State& state);
// No move follows, whether or not the game is over.
void AtLastState(const open_spiel::State& state);

// A count of moves, and the most that the game allows. That is asked for when it is first needed.
struct Tally {
  int count = 0;
  int limit = 0;
};

// What the checks have added up in a game, which a copy of its state must take along.
struct Progress {
  unsigned moves = 0;
  Tally decisions, chance_nodes;
  bool sums_rewards = false;
  std::vector<double> earned;
};

// Takes the place of AtStart in a game whose states may be copied.
void AtCopiedStart(const open_spiel::State& state);
const Progress& ProgressSoFar();
// Play goes on from a copy of a state, whose own checks have already run.
void AtResume(const open_spiel::State& state, Progress progress);

}  // namespace gamefuzz

#endif
