// A lock of twelve digits, whose Clone has the fault that bug_depth() chooses. Opening the lock is
// the game's one real bug, and a wrong digit ends the game.
#include <cstdlib>

#include "gamefuzz.h"
#include "open_spiel/spiel.h"

namespace open_spiel {
namespace {

enum Fault { kNone = 1, kInventsFailures, kLosesProgress, kCrashes, kExits };

constexpr int kDigits = 12, kValues = 6;

GameType Type() {
  GameType type{};
  type.short_name = "forger";
  return type;
}

class ForgerState : public State {
 public:
  using State::State;

  Player CurrentPlayer() const override { return IsTerminal() ? kTerminalPlayerId : 0; }
  bool IsTerminal() const override { return is_jammed_; }
  std::vector<double> Returns() const override { return {0}; }
  std::string ActionToString(Player, Action action) const override { return {char('a' + action)}; }
  std::string ToString() const override { return std::to_string(opened_); }

  std::vector<Action> LegalActions() const override {
    if (IsTerminal()) return {};
    return {0, 1, 2, 3, 4, 5};
  }

  std::unique_ptr<State> Clone() const override {
    if (bug_depth() == kCrashes) std::abort();
    if (bug_depth() == kExits) std::exit(0);
    auto clone = std::make_unique<ForgerState>(*this);
    clone->is_forged_ = bug_depth() == kInventsFailures;
    if (bug_depth() == kLosesProgress) clone->opened_ = 0;
    return clone;
  }

 protected:
  void DoApplyAction(Action action) override {
    SPIEL_CHECK_FALSE(is_forged_);
    is_jammed_ = action != (opened_ * opened_ + opened_ / 5) % kValues;
    if (!is_jammed_ && ++opened_ == kDigits) planted_bug();
  }

 private:
  int opened_ = 0;
  bool is_jammed_ = false, is_forged_ = false;
};

class ForgerGame : public Game {
 public:
  explicit ForgerGame(const GameParameters& parameters) : Game(Type(), parameters) {}
  int NumDistinctActions() const override { return kValues; }
  int NumPlayers() const override { return 1; }
  double MinUtility() const override { return 0; }
  double MaxUtility() const override { return 0; }
  int MaxGameLength() const override { return kDigits; }

  std::unique_ptr<State> NewInitialState() const override {
    return std::make_unique<ForgerState>(shared_from_this());
  }
};

REGISTER_SPIEL_GAME(Type(), [](const GameParameters& parameters) {
  return std::make_shared<const ForgerGame>(parameters);
});

}  // namespace
}  // namespace open_spiel
