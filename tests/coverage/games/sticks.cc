// One player takes sticks. Some lines say whether they can run.
#include "sticks.h"

#include "open_spiel/spiel.h"

namespace open_spiel {
namespace {

const GameType kGameType{
    .short_name = "sticks",
    .long_name = "Sticks",
    .dynamics = GameType::Dynamics::kSequential,
    .chance_mode = GameType::ChanceMode::kDeterministic,
    .information = GameType::Information::kPerfectInformation,
    .utility = GameType::Utility::kGeneralSum,
    .reward_model = GameType::RewardModel::kTerminal,
    .max_num_players = 1,
    .min_num_players = 1,
};

class SticksState : public State {
 public:
  using State::State;
  Player CurrentPlayer() const override { return IsTerminal() ? kTerminalPlayerId : 0; }
  bool IsTerminal() const override { return left_ <= 0; }
  std::vector<double> Returns() const override { return {0}; }
  std::string ToString() const override { return "sticks"; }
  std::string ActionToString(Player, Action action) const override { return absl::StrCat(action); }
  std::unique_ptr<State> Clone() const override { return std::make_unique<SticksState>(*this); }

  std::vector<Action> LegalActions() const override {
    if (IsTerminal()) return {};
    return {0, 1};  // runs
  }

 protected:
  void DoApplyAction(Action action) override {
    left_ -= Taken(action);  // runs
    std::string note = ToString();
    if (left_ > 5) {  // runs
      left_ *= 2;     // never
    }
    switch (left_) {  // runs
      case 3:
        note += "three";  // runs
        break;            // runs
      case 7:
        note += "seven";  // never
        break;            // never
    }
  }

 private:
  int left_ = 5;
};

class SticksGame : public Game {
 public:
  explicit SticksGame(const GameParameters& parameters) : Game(kGameType, parameters) {}
  std::unique_ptr<State> NewInitialState() const override {
    return std::make_unique<SticksState>(shared_from_this());  // runs
  }
  int NumDistinctActions() const override { return 2; }
  int MaxGameLength() const override { return 5; }
  int NumPlayers() const override { return 1; }
  double MinUtility() const override { return 0; }
  double MaxUtility() const override { return 0; }
};

std::shared_ptr<const Game> Factory(const GameParameters& parameters) {
  return std::make_shared<SticksGame>(parameters);
}

REGISTER_SPIEL_GAME(kGameType, Factory)

}  // namespace
}  // namespace open_spiel
