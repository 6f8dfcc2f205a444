// The OpenSpiel twin of freighter.rl, which describes the game and its bug.
#include <array>
#include <string>

#include "gamefuzz.h"
#include "hard_game.h"

namespace open_spiel {
namespace {

// The first actions load goods, and the others sail at a speed.
struct Freighter {
  static constexpr int kPorts = 12, kGoods = 6, kTopSpeed = 3, kDistance = 4, kPrice = 50;
  static constexpr int kOrders[kPorts] = {3, 0, 5, 2, 2, 4, 1, 5, 0, 3, 1, 4};

  static constexpr char kName[] = "freighter";
  static constexpr int kActions = kGoods + kTopSpeed, kPlayers = 1;
  static constexpr int kMostMoves = kPorts * (1 + kDistance);

  static std::string Name(int action) {
    if (action < kGoods) return absl::StrCat("load {goods: ", action, "}");
    return absl::StrCat("sail {speed: ", action - kGoods + 1, "}");
  }

  bool Allows(int action) const { return has_sailed == (action >= kGoods); }

  void Play(int action) {
    if (!has_sailed) {
      hold[stacked++] = action;
      has_sailed = stacked == kPorts;
      return;
    }
    const int speed = action - kGoods + 1;
    fuel -= speed * speed;
    distance -= speed;
    if (fuel < 0 || distance > 0) return;
    if (hold[stacked - 1] == kOrders[kPorts - stacked]) takings += kPrice;
    hold[--stacked] = 0;
    distance = kDistance;
    if (takings == kPrice * kPorts) planted_bug();
  }

  bool IsOver() const { return fuel < 0 || (has_sailed && !stacked); }

  std::string Text() const {
    return absl::StrCat("hold ", absl::StrJoin(hold, " "), "\nstacked ", stacked, "\nfuel ", fuel,
                        "\ndistance ", distance, "\ntakings ", takings);
  }

  std::array<int, kPorts> hold = {};
  int stacked = 0, fuel = 130, distance = kDistance, takings = 0;
  bool has_sailed = false;
};

REGISTER_SPIEL_GAME(HardGame<Freighter>::Type(), HardGame<Freighter>::Make)

}  // namespace
}  // namespace open_spiel
