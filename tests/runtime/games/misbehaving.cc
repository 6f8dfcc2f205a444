// A game whose second move fails in the way that bug_depth() chooses. Each line that a test expects
// in a call stack ends with a comment that names it.
#include <cassert>
#include <cstdio>
#include <iostream>

#include "gamefuzz.h"
#include "open_spiel/spiel.h"
#include "parts/rack.h"

namespace open_spiel {
namespace {

enum Fault { kHeader = 1, kCore, kAssert, kSignal, kException, kFirstBounds, kSecondBounds, kHang };

int* volatile nowhere = nullptr;
volatile bool spinning = true;

GameType Type() {
  GameType type{};
  type.short_name = "misbehaving";
  return type;
}

class MisbehavingState : public State {
 public:
  using State::State;
  Player CurrentPlayer() const override { return IsTerminal() ? kTerminalPlayerId : 0; }
  bool IsTerminal() const override { return history_.size() == 2; }
  std::vector<double> Returns() const override { return {0}; }
  std::vector<Action> LegalActions() const override { return {0, 1}; }
  std::string ActionToString(Player, Action action) const override { return {char('a' + action)}; }
  std::string ToString() const override { return ""; }
  std::unique_ptr<State> Clone() const override { return nullptr; }

 protected:
  void DoApplyAction(Action action) override {
    std::printf("printf %d, ", int(action));
    std::cerr << "cerr, ";
    std::cout << "cout;";
    if (!history_.empty()) Misbehave(bug_depth(), action + 2);  // caller
  }

 private:
  void Misbehave(int fault, int index) {
    if (fault == kHeader) ChanceOutcomes();            // header
    if (fault == kCore) StringToAction(0, "no such");  // core
    assert(fault != kAssert);                          // assert
    if (fault == kSignal) *nowhere = 1;                // signal
    if (fault == kException) TileAt(cells_, index);    // exception
    if (fault == kFirstBounds) cells_[index] = 1;      // first bounds
    if (fault == kSecondBounds) cells_[2 * index]++;   // second bounds
    while (fault == kHang && spinning) continue;       // hang
  }

  std::vector<int> cells_{0, 0};
};

class MisbehavingGame : public Game {
 public:
  explicit MisbehavingGame(const GameParameters& parameters) : Game(Type(), parameters) {}
  int NumDistinctActions() const override { return 2; }
  int NumPlayers() const override { return 1; }
  double MinUtility() const override { return 0; }
  double MaxUtility() const override { return 0; }
  int MaxGameLength() const override { return 2; }

  std::unique_ptr<State> NewInitialState() const override {
    return std::make_unique<MisbehavingState>(shared_from_this());
  }
};

REGISTER_SPIEL_GAME(Type(), [](const GameParameters& parameters) {
  return std::make_shared<const MisbehavingGame>(parameters);
});

}  // namespace
}  // namespace open_spiel
