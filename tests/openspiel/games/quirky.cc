// A game of three moves from {0, 1, 2}. Its `quirk` parameter gives it one oddity or fault, and a
// fault shows once the first move was 2.
#include <cassert>
#include <cmath>
#include <random>
#include <stdexcept>

#include "open_spiel/abseil-cpp/absl/container/flat_hash_map.h"
#include "open_spiel/abseil-cpp/absl/random/random.h"
#include "open_spiel/spiel.h"

namespace open_spiel {
namespace {

GameType Type(GameType::ChanceMode chance_mode) {
  GameType type{};
  type.short_name = "quirky";
  type.chance_mode = chance_mode;
  type.dynamics = GameType::Dynamics::kSequential;
  type.parameter_specification = {{"quirk", GameParameter("none")}, {"seed", GameParameter(-1)}};
  return type;
}

class QuirkyState : public State {
 public:
  QuirkyState(std::shared_ptr<const Game> game, std::string quirk, std::mt19937& random)
      : State(game), quirk_(quirk), random_(random) {}

  Player CurrentPlayer() const override {
    if (IsTerminal()) return kTerminalPlayerId;
    if (quirk_ == "mean_field" && !updated_) return kMeanFieldPlayerId;
    if (quirk_.starts_with("together")) return kSimultaneousPlayerId;
    return quirk_.starts_with("chance") || quirk_.starts_with("sampled") ? kChancePlayerId : 0;
  }

  bool IsTerminal() const override { return moves_ == 3 && quirk_ != "endless"; }

  std::vector<Action> LegalActions(Player player) const override {
    if (Shows("together_stuck") || player == 1) return {};
    return Shows("together_unsorted") ? std::vector<Action>{1, 0} : LegalActions();
  }

  std::vector<Action> LegalActions() const override {
    if (Shows("stuck")) return {};
    if (Shows("unsorted")) return {0, 2, 1};
    if (Shows("repeated")) return {0, 1, 1};
    if (Shows("listing")) SpielFatalError("cannot list");
    if (quirk_ == "endless") return {0};
    return {0, 1, 2};
  }

  ActionsAndProbs ChanceOutcomes() const override {
    if (Shows("chance_stuck")) return {};
    if (Shows("chance_negative")) return {{0, 1.5}, {1, -0.5}};
    return {{2, 1.0f / 3}, {1, 1.0f / 3}, {0, Shows("chance_sum") ? 0.25 : 1.0f / 3}};
  }

  std::vector<double> Returns() const override {
    return {Shows("returns") ? 2 : Shows("nan") ? NAN : 1, -1, 0};
  }

  std::string ActionToString(Player, Action action) const override {
    if (quirk_ == "nameless") SpielFatalError("no names");
    if (quirk_ == "same_names") return "same";
    if (quirk_.ends_with("odd_names")) {
      return std::vector<std::string>{"a\nb | c", "\xff\xe2\x80\xa8♠", " x [0]\n"}.at(action);
    }
    return std::vector<std::string>{"rock", "paper", "scissors"}.at(action);
  }

  std::string ToString() const override { return std::to_string(drawn_); }
  std::unique_ptr<State> Clone() const override { return std::make_unique<QuirkyState>(*this); }
  std::vector<std::string> DistributionSupport() override { return {"here", "there"}; }

  void UpdateDistribution(const std::vector<double>& distribution) override {
    SPIEL_CHECK_TRUE(distribution == std::vector<double>(2, 0.5));
    updated_ = true;
  }

 protected:
  void DoApplyAction(Action action) override {
    SPIEL_CHECK_TRUE(action >= 0 && action <= 2);
    if (moves_++ == 0) first_ = action;
    updated_ = false;
    if (quirk_ == "sampled") drawn_ = random_();
    if (quirk_ == "sampled_globally") drawn_ = std::rand();
    SPIEL_CHECK_FALSE(Shows("check"));
    assert(!Shows("assert"));
    if (Shows("throw")) throw std::logic_error("thrown by the game");
    if (Shows("overflow")) drawn_ = cells_[action];
  }

  void DoApplyActions(const std::vector<Action>& actions) override {
    if (quirk_ == "together_asserting") assert(actions[1] == kInvalidAction);
    SPIEL_CHECK_EQ(actions[1], quirk_.starts_with("together_zero") ? 0 : kInvalidAction);
    SPIEL_CHECK_FALSE(quirk_.ends_with("buggy") && moves_ == 2);
    SPIEL_CHECK_TRUE(actions[2] >= 0 && actions[2] <= 2);
    DoApplyAction(actions[0]);
  }

 private:
  bool Shows(const char* quirk) const { return first_ == 2 && quirk_ == quirk; }

  std::string quirk_;
  std::mt19937& random_;
  std::vector<int> cells_{0, 0};
  int moves_ = 0;
  Action first_ = kInvalidAction;
  unsigned drawn_ = 0;
  bool updated_ = false;
  absl::flat_hash_map<std::string, int> seen_{{"so that abseil's maps must link", 1}};
};

class QuirkyGame : public Game {
 public:
  QuirkyGame(GameType type, const GameParameters& parameters) : Game(type, parameters) {
    const int seed = ParameterValue<int>("seed");
    random_.seed(seed < 0 ? absl::BitGen()() : seed);
  }

  std::unique_ptr<State> NewInitialState() const override {
    return std::make_unique<QuirkyState>(shared_from_this(), ParameterValue<std::string>("quirk"),
                                         random_);
  }

  int NumDistinctActions() const override { return 3; }
  int MaxGameLength() const override { return 3; }
  int NumPlayers() const override { return 3; }
  double MinUtility() const override { return -1; }
  double MaxUtility() const override { return 1; }

 private:
  mutable std::mt19937 random_;
};

std::shared_ptr<const Game> Factory(const GameParameters& parameters) {
  const std::string quirk = parameters.contains("quirk") ? parameters.at("quirk").ToString() : "";
  GameType type = Type(quirk.starts_with("sampled") ? GameType::ChanceMode::kSampledStochastic
                                                    : GameType::ChanceMode::kExplicitStochastic);
  type.action_structs_only = quirk == "structs";
  return std::make_shared<QuirkyGame>(type, parameters);
}

REGISTER_SPIEL_GAME(Type(GameType::ChanceMode::kSampledStochastic), Factory)

}  // namespace
}  // namespace open_spiel
