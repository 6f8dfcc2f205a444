// Every game ends in one assertion. After enough moves, a planted bug tells whether the costly
// check of action strings ran at few of them (1) or at many (2).
#include "gamefuzz.h"
#include "open_spiel/spiel.h"

namespace open_spiel {
namespace {

constexpr int kLength = 200, kEnoughMoves = 400000;

int64_t moves = 0, names = 0;

GameType Type() {
  GameType type{};
  type.short_name = "doomed";
  return type;
}

class DoomedState : public State {
 public:
  using State::State;

  Player CurrentPlayer() const override { return 0; }
  bool IsTerminal() const override { return false; }
  std::vector<double> Returns() const override { return {0}; }
  std::vector<Action> LegalActions() const override { return {0, 1}; }
  std::string ToString() const override { return std::to_string(move_number_); }
  std::unique_ptr<State> Clone() const override { return std::make_unique<DoomedState>(*this); }

  std::string ActionToString(Player, Action action) const override {
    ++names;
    return {char('a' + action)};
  }

 protected:
  void DoApplyAction(Action) override {
    if (++moves >= kEnoughMoves) gf_planted_bug(names < moves / 4 ? 1 : 2);
    SPIEL_CHECK_LT(move_number_, kLength);
  }
};

class DoomedGame : public Game {
 public:
  explicit DoomedGame(const GameParameters& parameters) : Game(Type(), parameters) {}
  int NumDistinctActions() const override { return 2; }
  int NumPlayers() const override { return 1; }
  double MinUtility() const override { return 0; }
  double MaxUtility() const override { return 0; }
  int MaxGameLength() const override { return 2 * kLength; }

  std::unique_ptr<State> NewInitialState() const override {
    return std::make_unique<DoomedState>(shared_from_this());
  }
};

REGISTER_SPIEL_GAME(Type(), [](const GameParameters& parameters) {
  return std::make_shared<const DoomedGame>(parameters);
});

}  // namespace
}  // namespace open_spiel
