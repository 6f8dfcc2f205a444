// The OpenSpiel twin of nim_master.rl, which describes the game and its bug.
#include <algorithm>
#include <array>
#include <string>

#include "gamefuzz.h"
#include "hard_game.h"

namespace open_spiel {
namespace {

// An action is a heap and a number of sticks. The computer's reply is part of the player's move.
struct NimMaster {
  static constexpr int kHeaps = 4, kLargest = 14;

  static constexpr char kName[] = "nim_master";
  static constexpr int kActions = kHeaps * kLargest, kMostMoves = 19, kPlayers = 1;

  static int Heap(int action) { return action / kLargest; }
  static int Sticks(int action) { return action % kLargest + 1; }

  static std::string Name(int action) {
    return absl::StrCat("take {heap: ", Heap(action), ", sticks: ", Sticks(action), "}");
  }

  bool Allows(int action) const { return Sticks(action) <= heaps[Heap(action)]; }

  void Play(int action) {
    heaps[Heap(action)] -= Sticks(action);
    if (IsOver()) {
      planted_bug();
    } else {
      Reply();
    }
  }

  void Reply() {
    const int sum = heaps[0] ^ heaps[1] ^ heaps[2] ^ heaps[3];
    for (int& heap : heaps) {
      if ((heap ^ sum) < heap) {
        heap ^= sum;
        return;
      }
    }
    --*std::ranges::max_element(heaps);
  }

  bool IsOver() const { return std::ranges::max(heaps) == 0; }
  std::string Text() const { return absl::StrCat("heaps ", absl::StrJoin(heaps, " ")); }

  std::array<int, kHeaps> heaps = {5, 8, 11, kLargest};
};

REGISTER_SPIEL_GAME(HardGame<NimMaster>::Type(), HardGame<NimMaster>::Make)

}  // namespace
}  // namespace open_spiel
