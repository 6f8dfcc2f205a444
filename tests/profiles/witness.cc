// A game that shows what its driver does to it. Each depth turns one such thing into the bug.
#include <exception>
#include <memory>
#include <string>
#include <vector>

#include "gamefuzz.h"
#include "open_spiel/spiel.h"

namespace open_spiel {
namespace {

enum Sign { kPrinted = 1, kLoadedAgain, kUnwound, kReadsPastTheEnd, kGivenAnIllegalAction };

void Witness(Sign sign, bool seen) {
  if (seen && bug_depth() == sign) planted_bug();
}

const GameType kGameType{
    .short_name = "witness",
    .long_name = "Witness",
    .dynamics = GameType::Dynamics::kSequential,
    .chance_mode = GameType::ChanceMode::kDeterministic,
    .information = GameType::Information::kPerfectInformation,
    .utility = GameType::Utility::kGeneralSum,
    .reward_model = GameType::RewardModel::kTerminal,
    .max_num_players = 1,
    .min_num_players = 1,
};

class WitnessState : public State {
 public:
  using State::State;
  ~WitnessState() override { Witness(kUnwound, std::uncaught_exceptions() > 0); }

  Player CurrentPlayer() const override { return 0; }
  bool IsTerminal() const override { return false; }
  std::vector<Action> LegalActions() const override { return {0, 1, 2, 3}; }
  std::vector<double> Returns() const override { return {0}; }
  std::string ActionToString(Player, Action) const override { return "go"; }
  std::unique_ptr<State> Clone() const override { return std::make_unique<WitnessState>(*this); }

  std::string ToString() const override {
    Witness(kPrinted, !history_.empty());
    return "";
  }

 protected:
  void DoApplyAction(Action action) override {
    Witness(kGivenAnIllegalAction, action < 0 || action > 3);
    if (bug_depth() == kReadsPastTheEnd) last_ = cells_.data()[cells_.size()];
  }

 private:
  std::vector<int> cells_{1, 2, 3};
  volatile int last_ = 0;
};

class WitnessGame : public Game {
 public:
  explicit WitnessGame(const GameParameters& parameters) : Game(kGameType, parameters) {
    static int loads = 0;
    Witness(kLoadedAgain, ++loads > 1);
  }

  std::unique_ptr<State> NewInitialState() const override {
    return std::make_unique<WitnessState>(shared_from_this());
  }

  int NumDistinctActions() const override { return 4; }
  int MaxGameLength() const override { return 1000; }
  int NumPlayers() const override { return 1; }
  double MinUtility() const override { return 0; }
  double MaxUtility() const override { return 0; }
};

std::shared_ptr<const Game> Factory(const GameParameters& parameters) {
  return std::make_shared<WitnessGame>(parameters);
}

REGISTER_SPIEL_GAME(kGameType, Factory)

}  // namespace
}  // namespace open_spiel
