// The OpenSpiel twin of colony.rl, which describes the game and its bug.
#include <algorithm>
#include <array>
#include <string>

#include "gamefuzz.h"
#include "hard_game.h"

namespace open_spiel {
namespace {

struct Colony {
  static constexpr int kMaterials = 3, kHut = 2, kCathedral = 15, kFoodPrice = 5;
  enum { kGather, kFarm = kMaterials, kSell, kBuyFood = kSell + kMaterials, kBuildHut, kBuild };

  static constexpr char kName[] = "colony";
  static constexpr int kActions = kBuild + 1, kMostMoves = 70, kPlayers = 1;

  static std::string Name(int action) {
    if (action < kFarm) return absl::StrCat("gather {material: ", action, "}");
    if (action == kFarm) return "farm {}";
    if (action < kBuyFood) return absl::StrCat("sell {ware: ", action - kSell, "}");
    if (action == kBuyFood) return "buy_food {}";
    return action == kBuildHut ? "build_hut {}" : "build_cathedral {}";
  }

  bool Allows(int action) const {
    if (action < kSell) return true;
    if (action < kBuyFood) return stock[action - kSell] > 0;
    if (action == kBuyFood) return coins >= kFoodPrice;
    return std::ranges::min(stock) >= (action == kBuildHut ? kHut : kCathedral);
  }

  void Play(int action) {
    if (action < kFarm) {
      ++stock[action];
    } else if (action == kFarm) {
      food += 4;
    } else if (action < kBuyFood) {
      const int ware = action - kSell;
      coins += (ware + 1) * stock[ware];
      stock[ware] = 0;
    } else if (action == kBuyFood) {
      coins -= kFoodPrice;
      food += 6;
    } else if (action == kBuildHut) {
      for (int& amount : stock) amount -= kHut;
      ++huts;
    } else {
      planted_bug();
    }
    --food;
    ++day;
  }

  bool IsOver() const { return day == kMostMoves || food <= 0; }

  std::string Text() const {
    return absl::StrCat("day ", day, "\nstock ", absl::StrJoin(stock, " "), "\nfood ", food,
                        ", coins ", coins, ", huts ", huts);
  }

  std::array<int, kMaterials> stock = {};
  int food = 8, coins = 0, huts = 0, day = 0;
};

REGISTER_SPIEL_GAME(HardGame<Colony>::Type(), HardGame<Colony>::Make)

}  // namespace
}  // namespace open_spiel
