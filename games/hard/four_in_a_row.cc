// The OpenSpiel twin of four_in_a_row.rl, which describes the game and its bug.
#include <array>
#include <string>

#include "gamefuzz.h"
#include "hard_game.h"

namespace open_spiel {
namespace {

struct FourInARow {
  static constexpr int kSide = 10;

  static constexpr char kName[] = "four_in_a_row";
  static constexpr int kActions = kSide, kMostMoves = kSide * kSide, kPlayers = 2;

  static std::string Name(int column) { return absl::StrCat("insert {column: ", column, "}"); }

  bool Allows(int column) const { return heights[column] < kSide; }

  void Play(int x) {
    const int y = heights[x]++, player = discs++ % 2 + 1;
    squares[y][x] = player;
    constexpr int kLines[][2] = {{1, 0}, {0, 1}, {1, 1}, {1, -1}};
    for (const auto& [dx, dy] : kLines) {
      is_won |= Run(player, x, y, dx, dy) + Run(player, x, y, -dx, -dy) >= 3;
    }
    if (!is_won && discs == kMostMoves) planted_bug();
  }

  bool IsOver() const { return is_won; }

  std::string Text() const {
    std::string text;
    for (int y = kSide; y--; text += '\n') {
      for (const int square : squares[y]) text += ".xo"[square];
    }
    return text;
  }

  // How many of the player's discs follow (x, y) in one direction.
  int Run(int player, int x, int y, int dx, int dy) const {
    x += dx, y += dy;
    const bool holds = x >= 0 && x < kSide && y >= 0 && y < kSide && squares[y][x] == player;
    return holds ? 1 + Run(player, x, y, dx, dy) : 0;
  }

  // Row by row from the bottom. A square holds 0 when empty, and otherwise its player: 1 or 2.
  std::array<std::array<int, kSide>, kSide> squares = {};
  std::array<int, kSide> heights = {};
  int discs = 0;
  bool is_won = false;
};

REGISTER_SPIEL_GAME(HardGame<FourInARow>::Type(), HardGame<FourInARow>::Make)

}  // namespace
}  // namespace open_spiel
