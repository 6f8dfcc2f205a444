// A game with every feature of OpenSpiel's API: a die, and then `rounds` picks from {0, 1, 2} by
// two players in turn. Its `fault` parameter breaks one promise, once the first pick was 2.
#include <cmath>
#include <stdexcept>

#include "open_spiel/spiel.h"

namespace open_spiel {
namespace {

constexpr int kFaces = 3, kPicks = 3, kTensorSize = 4;

const GameType kGameType{
    .short_name = "promising",
    .long_name = "Promising",
    .dynamics = GameType::Dynamics::kSequential,
    .chance_mode = GameType::ChanceMode::kExplicitStochastic,
    .information = GameType::Information::kImperfectInformation,
    .utility = GameType::Utility::kZeroSum,
    .reward_model = GameType::RewardModel::kRewards,
    .max_num_players = 2,
    .min_num_players = 2,
    .provides_information_state_string = true,
    .provides_information_state_tensor = true,
    .provides_observation_string = true,
    .provides_observation_tensor = true,
    .parameter_specification = {{"fault", GameParameter("none")},
                                {"rounds", GameParameter(4)},
                                {"wild", GameParameter(false)},
                                {"style", GameParameter("plain")},
                                {"stake", GameParameter(1.0)}},
};

struct Rules {
  std::string fault;
  int rounds;
  bool wild;
  double stake;

  bool Has(const char* name) const { return fault == name; }
};

class PromisingState : public State {
 public:
  PromisingState(std::shared_ptr<const Game> game, const Rules& rules)
      : State(game), rules_(rules) {
    SPIEL_CHECK_GT(rules.rounds, 0);
  }

  bool IsTerminal() const override { return std::ssize(picks_) >= rules_.rounds; }

  Player CurrentPlayer() const override {
    if (IsTerminal()) return Shows("last_player") ? 0 : kTerminalPlayerId;
    if (Shows("third_player")) return 2;
    return die_ < 0 ? kChancePlayerId : picks_.size() % 2;
  }

  std::vector<Action> LegalActions(Player player) const override {
    return Shows("both_act") ? LegalActions() : State::LegalActions(player);
  }

  std::vector<Action> LegalActions() const override {
    if (IsTerminal() && !Shows("acts_after_end")) return {};
    if (IsChanceNode()) return Has("unlisted") ? std::vector<Action>{0, 1} : LegalChanceOutcomes();
    if (Shows("big_action")) return {0, kPicks};
    if (Shows("stale") && is_undone_) return {0};
    return {0, 1, 2};
  }

  ActionsAndProbs ChanceOutcomes() const override {
    return {{Has("big_outcome") ? kFaces : 0, 0.5}, {1, 0.25}, {Has("twice") ? 1 : 2, 0.25}};
  }

  // Player 0 wins a stake with each pick.
  std::vector<double> Rewards() const override {
    const double won = picks_.empty() || Shows("no_reward") ? 0 : rules_.stake;
    return {won, Shows("no_loser") ? 0 : -won};
  }

  std::vector<double> Returns() const override {
    const double won = picks_.size() * rules_.stake;
    if (Shows("short_returns") && !IsTerminal()) return {won};
    return {won, Shows("no_loser") ? 0 : -won};
  }

  std::string ActionToString(Player, Action action) const override {
    return Shows("same_names") ? "pick" : absl::StrCat("pick ", action);
  }

  Action StringToAction(Player player, const std::string& name) const override {
    return Shows("misread") ? kPicks : State::StringToAction(player, name);
  }

  std::string ToString() const override {
    if (Shows("unprintable")) throw std::logic_error("no ink");
    return absl::StrCat("die ", die_, "\npicks ", absl::StrJoin(picks_, " "), "\ntotal ", *total_);
  }

  std::string ObservationString(Player player) const override {
    SPIEL_CHECK_FALSE(Shows("blind_at_end") && IsTerminal() && player == 1);
    return absl::StrCat(picks_.size());
  }

  std::string InformationStateString(Player player) const override {
    if (Has("undelivered")) return State::InformationStateString(player);
    return absl::StrCat(player, player ? "?" : absl::StrCat(die_), absl::StrJoin(picks_, ""));
  }

  void ObservationTensor(Player, absl::Span<float> values) const override {
    if (Shows("past_tensor")) values.data()[kTensorSize] = 1;
    if (Shows("before_tensor")) values.data()[-1] = 1;
  }

  void InformationStateTensor(Player player, absl::Span<float> values) const override {
    values[0] = Shows("nan_tensor") && player == 1 ? NAN : 1;
  }

  std::unique_ptr<State> Clone() const override {
    auto clone = std::make_unique<PromisingState>(*this);
    if (!Shows("shared")) clone->total_ = std::make_shared<int>(*total_);
    if (Shows("lossy")) clone->die_ = (die_ + 1) % kFaces;
    if (Shows("forgetful")) clone->bonus_ = 1;
    return clone;
  }

  void UndoAction(Player player, Action action) override {
    if (Has("bare")) return State::UndoAction(player, action);
    SPIEL_CHECK_FALSE(Shows("no_way_back"));
    if (Shows("undo_once") && is_undone_) return;
    if (Shows("undo_residue")) bonus_ = 1;
    if (!Shows("move_number")) --move_number_;
    history_.pop_back();
    is_undone_ = true;
    if (player == kChancePlayerId) {
      die_ = -1;
    } else {
      picks_.pop_back();
      *total_ -= action;
      if (Has("forgetful")) bonus_ = 0;
    }
  }

  std::string Serialize() const override {
    if (Has("bare")) SpielFatalError("Saving is not supported.");
    if (Shows("unloadable")) return "nonsense";
    return Shows("unsaved") ? "" : State::Serialize();
  }

  std::unique_ptr<State> ResampleFromInfostate(int player,
                                               std::function<double()> draw) const override {
    if (Has("bare")) return State::ResampleFromInfostate(player, draw);
    auto other = std::make_unique<PromisingState>(*this);
    if (player == 1 || Shows("leaky")) other->die_ = (die_ + 1) % kFaces;
    return other;
  }

  void ApplyAction(Action action) override {
    State::ApplyAction(action);
    if (Shows("unrecorded")) history_.pop_back();
  }

 protected:
  void DoApplyAction(Action action) override {
    if (IsChanceNode()) {
      die_ = action;
      return;
    }
    picks_.push_back(action);
    is_undone_ = false;
    *total_ += action + bonus_;
    if (Shows("past_array")) *total_ += cells_[action];
    if (Shows("past_vector")) *total_ += picks_[action];
    // Only these two parameters together lead here.
    SPIEL_CHECK_FALSE(Shows("wild_five") && rules_.wild && rules_.rounds == 5);
  }

 private:
  bool Has(const char* fault) const { return rules_.Has(fault); }
  bool Shows(const char* fault) const { return !picks_.empty() && picks_[0] == 2 && Has(fault); }

  const Rules& rules_;
  int die_ = -1;
  std::vector<Action> picks_;
  std::shared_ptr<int> total_ = std::make_shared<int>(0);
  int cells_[2] = {};
  int bonus_ = 0;
  bool is_undone_ = false;
};

class PromisingGame : public Game {
 public:
  PromisingGame(GameType type, const GameParameters& parameters) : Game(type, parameters) {
    const std::string style = ParameterValue<std::string>("style");
    SPIEL_CHECK_TRUE(style == "plain" || style == "fancy");
    SPIEL_CHECK_GT(rules_.stake, 0);
  }

  std::unique_ptr<State> NewInitialState() const override {
    return std::make_unique<PromisingState>(shared_from_this(), rules_);
  }

  int NumDistinctActions() const override { return kPicks; }
  int MaxChanceOutcomes() const override { return kFaces; }
  int MaxGameLength() const override { return rules_.rounds - rules_.Has("long"); }
  int MaxChanceNodesInHistory() const override { return !rules_.Has("lucky"); }
  int NumPlayers() const override { return 2; }
  double MinUtility() const override { return -MaxUtility(); }
  double MaxUtility() const override { return rules_.rounds * rules_.stake; }
  absl::optional<double> UtilitySum() const override { return rules_.Has("wrong_sum"); }
  std::vector<int> ObservationTensorShape() const override { return {kTensorSize}; }
  std::vector<int> InformationStateTensorShape() const override { return {kTensorSize}; }

 private:
  const Rules rules_{ParameterValue<std::string>("fault"), ParameterValue<int>("rounds"),
                     ParameterValue<bool>("wild"), ParameterValue<double>("stake")};
};

std::shared_ptr<const Game> Factory(const GameParameters& parameters) {
  GameType type = kGameType;
  const std::string fault = parameters.contains("fault") ? parameters.at("fault").ToString() : "";
  const auto has = [&](const char* name) { return fault == name; };
  if (has("selfish")) type.utility = GameType::Utility::kIdentical;
  if (has("bare")) {
    type.provides_observation_string = type.provides_observation_tensor = false;
    type.provides_information_state_tensor = false;
  }
  return std::make_shared<PromisingGame>(type, parameters);
}

REGISTER_SPIEL_GAME(kGameType, Factory)

}  // namespace
}  // namespace open_spiel
