// A game of three moves that prints at each. Playing 1 and then 2 sets off the fault that
// bug_depth() chooses.
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "gamefuzz.h"
#include "open_spiel/spiel.h"

namespace open_spiel {
namespace {

enum Fault {
  kCrash = 1,
  kExit,
  kSilentExit,
  kHang,
  kCheck,
  kUnsorted,
  kStuck,
  kOldGames,
  kLeak,
  kOverflow,
  kLateDamage,
  kWideBoard
};

int* volatile nowhere = nullptr;
char* volatile leaked = nullptr;
int games_started = 0;

GameType Type() {
  GameType type{};
  type.short_name = "unruly";
  type.parameter_specification = {{"width", GameParameter(3)}, {"polite", GameParameter(false)}};
  return type;
}

class UnrulyState : public State {
 public:
  explicit UnrulyState(std::shared_ptr<const Game> game) : State(game) {
    ++games_started;
    if (bug_depth() != kLeak) return;
    leaked = static_cast<char*>(std::malloc(1 << 16));
    for (int at = 0; at < 1 << 16; at += 4096) leaked[at] = 1;
  }

  Player CurrentPlayer() const override { return IsTerminal() ? kTerminalPlayerId : 0; }
  bool IsTerminal() const override { return history_.size() == 3; }
  std::vector<double> Returns() const override { return {0}; }
  std::string ActionToString(Player, Action action) const override { return {char('a' + action)}; }
  std::string ToString() const override { return "played " + HistoryString(); }
  std::unique_ptr<State> Clone() const override { return std::make_unique<UnrulyState>(*this); }

  std::vector<Action> LegalActions() const override {
    if (IsTerminal() || Shows(kStuck)) return {};
    return Shows(kUnsorted) ? std::vector<Action>{1, 0} : std::vector<Action>{0, 1, 2};
  }

 protected:
  void DoApplyAction(Action action) override {
    std::puts("chatter");
    std::fputs("chatter\n", stderr);
    set_off_ = last_ == 1 && action == 2;
    last_ = action;
    if (Shows(kCrash)) *nowhere = 1;
    if (Shows(kExit)) std::exit(0);
    if (Shows(kSilentExit)) _exit(0);
    while (Shows(kHang)) sleep(1);
    SPIEL_CHECK_FALSE(Shows(kCheck));
    if (Shows(kOverflow) || Shows(kLateDamage)) cells_.data()[action] = 1;
    if (Shows(kOldGames) || Shows(kLateDamage)) SPIEL_CHECK_LT(games_started, 1000);
    if (Shows(kWideBoard)) SPIEL_CHECK_LT(game_->NumDistinctActions(), 5);
  }

 private:
  bool Shows(Fault fault) const { return set_off_ && bug_depth() == fault; }

  std::vector<int> cells_{0, 0};
  Action last_ = 0;
  bool set_off_ = false;
};

class UnrulyGame : public Game {
 public:
  explicit UnrulyGame(const GameParameters& parameters) : Game(Type(), parameters) {
    SPIEL_CHECK_GE(width_, 3);
  }
  int NumDistinctActions() const override { return width_; }
  int NumPlayers() const override { return 1; }
  double MinUtility() const override { return 0; }
  double MaxUtility() const override { return 0; }
  int MaxGameLength() const override { return 3; }

  std::unique_ptr<State> NewInitialState() const override {
    return std::make_unique<UnrulyState>(shared_from_this());
  }

 private:
  int width_ = ParameterValue<int>("width");
  bool polite_ [[maybe_unused]] = ParameterValue<bool>("polite");
};

REGISTER_SPIEL_GAME(Type(), [](const GameParameters& parameters) {
  return std::make_shared<const UnrulyGame>(parameters);
});

}  // namespace
}  // namespace open_spiel
