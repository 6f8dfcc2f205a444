// The OpenSpiel twin of sokoban.rl, which describes the game and its bug.
#include <algorithm>
#include <array>
#include <string>

#include "gamefuzz.h"
#include "hard_game.h"

namespace open_spiel {
namespace {

// An action is a direction: north, east, south or west.
struct Sokoban {
  static constexpr int kSide = 8, kCells = kSide * kSide;
  static constexpr int kOffsets[] = {-kSide, 1, kSide, -1}, kGoals[] = {14, 21, 22};
  static constexpr char kMap[] =
      "########"
      "#   #  #"
      "#      #"
      "# # #  #"
      "#   # ##"
      "##     #"
      "#   #  #"
      "########";

  static constexpr char kName[] = "sokoban";
  static constexpr int kActions = 4, kMostMoves = 200, kPlayers = 1;

  static std::string Name(int direction) { return absl::StrCat("step {dir: ", direction, "}"); }

  Sokoban() { crates[18] = crates[34] = crates[43] = true; }

  bool Allows(int direction) const {
    const int next = keeper + kOffsets[direction];
    return IsFree(crates[next] ? next + kOffsets[direction] : next);
  }

  void Play(int direction) {
    keeper += kOffsets[direction];
    if (crates[keeper]) std::swap(crates[keeper], crates[keeper + kOffsets[direction]]);
    ++steps;
    if (std::ranges::all_of(kGoals, [&](int goal) { return crates[goal]; })) planted_bug();
  }

  bool IsOver() const { return steps == kMostMoves; }

  std::string Text() const {
    std::string text = absl::StrCat("step ", steps);
    for (int cell = 0; cell < kCells; ++cell) {
      if (cell % kSide == 0) text += '\n';
      text += cell == keeper ? '@' : crates[cell] ? '$' : kMap[cell];
    }
    return text;
  }

  bool IsFree(int cell) const { return kMap[cell] != '#' && !crates[cell]; }

  std::array<bool, kCells> crates = {};
  int keeper = 9, steps = 0;
};

REGISTER_SPIEL_GAME(HardGame<Sokoban>::Type(), HardGame<Sokoban>::Make)

}  // namespace
}  // namespace open_spiel
