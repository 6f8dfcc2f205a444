// The OpenSpiel twin of hanoi.rl, which describes the game and its bug.
#include <algorithm>
#include <array>
#include <string>

#include "gamefuzz.h"
#include "hard_game.h"

namespace open_spiel {
namespace {

// An action is three times the source peg, plus the target peg.
struct Hanoi {
  static constexpr int kDiscs = 7, kPegs = 3;

  static constexpr char kName[] = "hanoi";
  static constexpr int kActions = kPegs * kPegs, kMostMoves = 127, kPlayers = 1;

  static std::string Name(int action) {
    return absl::StrCat("move {source: ", action / kPegs, ", target: ", action % kPegs, "}");
  }

  bool Allows(int action) const { return Top(action / kPegs) < Top(action % kPegs); }

  void Play(int action) {
    pegs[Top(action / kPegs)] = action % kPegs;
    --moves_left;
    if (std::ranges::count(pegs, kPegs - 1) == kDiscs) planted_bug();
  }

  bool IsOver() const { return !moves_left; }

  std::string Text() const {
    return absl::StrCat("pegs ", absl::StrJoin(pegs, " "), "\nmoves left ", moves_left);
  }

  // The smallest disc on the peg, or kDiscs if the peg is empty.
  int Top(int peg) const { return std::ranges::find(pegs, peg) - pegs.begin(); }

  // The peg of each disc, from the smallest disc to the largest.
  std::array<int, kDiscs> pegs = {};
  int moves_left = kMostMoves;
};

REGISTER_SPIEL_GAME(HardGame<Hanoi>::Type(), HardGame<Hanoi>::Make)

}  // namespace
}  // namespace open_spiel
