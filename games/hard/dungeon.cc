// The OpenSpiel twin of dungeon.rl, which describes the game and its bug.
#include <array>
#include <string>

#include "gamefuzz.h"
#include "hard_game.h"

namespace open_spiel {
namespace {

struct Dungeon {
  static constexpr int kKeys = 4;
  static constexpr int kAcross[] = {0, 1, 0, -1}, kDown[] = {-1, 0, 1, 0};
  static constexpr const char* kRows[] = {
      "#############",  //
      "#b..#...#..c#",  //
      "#.~.A...B.~.#",  //
      "#...#...#...#",  //
      "#####.~.#####",  //
      "#d..#...#..$#",  //
      "#.~.C.~.D.~.#",  //
      "#...#...#...#",  //
      "#####.~.#####",  //
      "#a..........#",  //
      "#############",
  };

  static constexpr char kName[] = "dungeon";
  static constexpr int kActions = 4, kMostMoves = 250, kPlayers = 1;

  static std::string Name(int action) { return absl::StrCat("walk {dir: ", action, "}"); }

  bool Allows(int action) const {
    const char tile = kRows[y + kDown[action]][x + kAcross[action]];
    return tile >= 'A' && tile < 'A' + kKeys ? has_key[tile - 'A'] : tile != '#';
  }

  void Play(int action) {
    x += kAcross[action];
    y += kDown[action];
    --torch;
    const char tile = kRows[y][x];
    if (tile >= 'a' && tile < 'a' + kKeys) has_key[tile - 'a'] = true;
    if (tile == '$') planted_bug();
  }

  bool IsOver() const { return torch == 0 || kRows[y][x] == '~' || kRows[y][x] == '$'; }

  std::string Text() const {
    return absl::StrCat("at ", x, ", ", y, "\nkeys ", absl::StrJoin(has_key, " "), "\ntorch ",
                        torch);
  }

  std::array<bool, kKeys> has_key = {};
  int x = 6, y = 2, torch = kMostMoves;
};

REGISTER_SPIEL_GAME(HardGame<Dungeon>::Type(), HardGame<Dungeon>::Make)

}  // namespace
}  // namespace open_spiel
