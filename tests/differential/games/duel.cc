// A die is cast, both players bid at once, and the first then keeps or doubles; twice over.
// With `faulty=True` the depth chooses one rule that is different.
#include "gamefuzz.h"
#include "open_spiel/simultaneous_move_game.h"

namespace open_spiel::duel {

// Two games in one target would share this, if their symbols were not kept apart.
inline int fault;

inline int Fault() { return fault; }

const GameType kGameType{
    .short_name = "duel",
    .long_name = "Duel",
    .dynamics = GameType::Dynamics::kSimultaneous,
    .chance_mode = GameType::ChanceMode::kExplicitStochastic,
    .information = GameType::Information::kPerfectInformation,
    .utility = GameType::Utility::kZeroSum,
    .reward_model = GameType::RewardModel::kTerminal,
    .max_num_players = 2,
    .min_num_players = 2,
    .provides_information_state_string = false,
    .provides_information_state_tensor = false,
    .provides_observation_string = false,
    .provides_observation_tensor = false,
    .parameter_specification = {{"faulty", GameParameter(false)}},
};

class DuelState : public SimMoveState {
 public:
  using SimMoveState::SimMoveState;

  bool IsTerminal() const override { return step_ == 6 || (Fault() == 3 && lead_ == -2); }

  Player CurrentPlayer() const override {
    if (IsTerminal()) return kTerminalPlayerId;
    if (step_ % 3 == 2) return Fault() == 5 && lead_ == 2;
    return step_ % 3 ? kSimultaneousPlayerId : kChancePlayerId;
  }

  ActionsAndProbs ChanceOutcomes() const override {
    if (Fault() == 6 && step_) return {{0, 0.25}, {1, 0.75}};
    return {{0, 0.5}, {1, 0.5}};
  }

  std::vector<Action> LegalActions(Player player) const override {
    if (IsTerminal()) return {};
    if (IsChanceNode()) return LegalChanceOutcomes();
    if (player == kSimultaneousPlayerId) return LegalFlatJointActions();
    if (!IsSimultaneousNode()) {
      if (player != CurrentPlayer()) return {};
      if (Fault() == 1 && lead_ == 2) return {Keep()};
      return {3, 4};
    }
    if (Fault() == 2 && player == 1 && step_ == 4 && die_) return {0, 1};
    return {0, 1, 2};
  }

  std::string ActionToString(Player player, Action action) const override {
    if (player == kChancePlayerId) return absl::StrCat("cast ", action);
    if (player == kSimultaneousPlayerId) return FlatJointActionToString(action);
    if (action < 3) return absl::StrCat(Fault() == 10 ? "offer " : "bid ", action);
    return action == Keep() ? "keep" : "double";
  }

  std::vector<double> Returns() const override {
    const double lead = !IsTerminal() ? 0 : Fault() == 4 && lead_ == 5 ? 4 : lead_;
    return {lead, -lead};
  }

  std::string ToString() const override { return absl::StrCat("lead ", lead_); }
  std::unique_ptr<State> Clone() const override { return std::make_unique<DuelState>(*this); }

 protected:
  void DoApplyAction(Action action) override {
    if (IsSimultaneousNode()) return ApplyFlatJointAction(action);
    if (IsChanceNode()) {
      die_ = action;
    } else if (action != Keep()) {
      SPIEL_CHECK_FALSE(Fault() == 7 && lead_ == 2);
      if (Fault() == 8 && lead_ == 2) *static_cast<volatile int*>(nullptr) = 0;
      lead_ *= 2;
    }
    ++step_;
  }

  void DoApplyActions(const std::vector<Action>& bids) override {
    lead_ += bids[0] - bids[1];
    ++step_;
  }

 private:
  static Action Keep() { return Fault() == 9 ? 4 : 3; }

  int step_ = 0, die_ = 0, lead_ = 0;
};

class DuelGame : public SimMoveGame {
 public:
  explicit DuelGame(const GameParameters& parameters) : SimMoveGame(kGameType, parameters) {
    fault = ParameterValue<bool>("faulty") ? bug_depth() : 0;
  }

  std::unique_ptr<State> NewInitialState() const override {
    return std::make_unique<DuelState>(shared_from_this());
  }

  int NumDistinctActions() const override { return 5; }
  int MaxChanceOutcomes() const override { return 2; }
  int MaxGameLength() const override { return 4; }
  int NumPlayers() const override { return 2; }
  double MinUtility() const override { return -12; }
  double MaxUtility() const override { return 12; }
  absl::optional<double> UtilitySum() const override { return 0; }
};

std::shared_ptr<const Game> Factory(const GameParameters& parameters) {
  return std::make_shared<DuelGame>(parameters);
}

REGISTER_SPIEL_GAME(kGameType, Factory)

}  // namespace open_spiel::duel
