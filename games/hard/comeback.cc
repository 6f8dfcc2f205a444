// The OpenSpiel twin of comeback.rl, which describes the game and its bug.
#include <algorithm>
#include <array>
#include <string>

#include "gamefuzz.h"
#include "hard_game.h"

namespace open_spiel {
namespace {

struct Comeback {
  static constexpr int kPoints = 50, kDeficit = 35;
  enum { kAce, kSmash, kFault, kNet };

  static constexpr char kName[] = "comeback";
  static constexpr int kActions = kNet + 1, kMostMoves = 2 * kPoints - 1, kPlayers = 1;

  static std::string Name(int action) { return absl::StrCat("rally {ending: ", action, "}"); }

  bool Allows(int) const { return true; }

  void Play(int action) {
    const int server = (points[0] + points[1]) / 2 % 2;
    const int winner = action > kSmash ? 1 - server : server, loser = 1 - winner;
    if (action == kAce) ++aces[server];
    ++points[winner];
    worst_deficit[loser] = std::max(worst_deficit[loser], points[winner] - points[loser]);
    if (IsOver() && worst_deficit[winner] >= kDeficit) planted_bug();
  }

  bool IsOver() const { return std::ranges::max(points) == kPoints; }

  std::string Text() const {
    return absl::StrCat("points ", absl::StrJoin(points, " "), "\naces ", absl::StrJoin(aces, " "),
                        "\nworst deficits ", absl::StrJoin(worst_deficit, " "));
  }

  std::array<int, 2> points = {}, aces = {}, worst_deficit = {};
};

REGISTER_SPIEL_GAME(HardGame<Comeback>::Type(), HardGame<Comeback>::Make)

}  // namespace
}  // namespace open_spiel
