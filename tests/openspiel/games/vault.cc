// A vault that opens after 40 right digits in a row, which random play never finds. A wrong digit
// ends the game, and each right one pays 1. Its `fault` parameter adds one oddity or defect.
// It prints how the state that opens it was made, so a test can tell that copying went on.
#include <cstdio>
#include <stdexcept>

#include "gamefuzz.h"
#include "open_spiel/spiel.h"

namespace open_spiel {
namespace {

constexpr char kCode[] = "3041522503140215543102035241130452210534";
constexpr int kDigits = sizeof kCode - 1, kChoices = 6, kFarAway = 1 << 20;

class VaultState : public State {
 public:
  VaultState(std::shared_ptr<const Game> game, const std::string& fault)
      : State(game), fault_(fault) {}

  Player CurrentPlayer() const override {
    if (IsTerminal()) return kTerminalPlayerId;
    if (Has("mean_field") && !is_updated_) return kMeanFieldPlayerId;
    return Has("together") ? kSimultaneousPlayerId : 0;
  }

  bool IsTerminal() const override { return is_jammed_ || IsOpen(); }

  std::vector<Action> LegalActions(Player) const override { return LegalActions(); }
  std::vector<Action> LegalActions() const override {
    if (IsTerminal()) return {};
    if (right_ == kDigits - 1) return {kCode[right_] - '0'};  // So no other game is as long.
    return {0, 1, 2, 3, 4, 5};
  }

  std::vector<double> Rewards() const override { return {1.0 * (right_ && !is_jammed_)}; }
  std::vector<double> Returns() const override {
    if (IsOpen() && is_clone_) std::fputs("scored on a clone\n", stderr);
    return {right_ - 1.0 * (Has("underpaid") && IsOpen())};
  }

  std::string ActionToString(Player, Action action) const override { return absl::StrCat(action); }
  std::string ToString() const override { return absl::StrCat("right ", right_); }

  void ObservationTensor(Player, absl::Span<float> values) const override {
    values[0] = right_;
    if (right_ < kDigits / 2) return;
    SPIEL_CHECK_FALSE(Has("tensor_fails"));
    if (Has("tensor_throws")) throw std::logic_error("no tensor");
    if (Has("tensor_strays")) values.data()[kFarAway] = 1;
  }

  std::unique_ptr<State> Clone() const override {
    auto clone = std::make_unique<VaultState>(*this);
    clone->is_clone_ = true;
    return clone;
  }

  std::vector<std::string> DistributionSupport() override { return {"inside"}; }
  void UpdateDistribution(const std::vector<double>&) override { is_updated_ = true; }

 protected:
  void DoApplyActions(const std::vector<Action>& actions) override { DoApplyAction(actions[0]); }

  void DoApplyAction(Action action) override {
    is_updated_ = false;
    is_jammed_ = action != kCode[right_] - '0';
    right_ += !is_jammed_;
    if (!IsOpen()) return;
    std::fputs(is_clone_ ? "opened on a clone\n" : "opened on an original\n", stderr);
    if (!Has("too_long") && !Has("underpaid") && !Has("harmless")) planted_bug();
  }

 private:
  bool Has(const char* fault) const { return fault_ == fault; }
  bool IsOpen() const { return right_ == kDigits; }

  std::string fault_;
  int right_ = 0;
  bool is_jammed_ = false, is_updated_ = false, is_clone_ = false;
};

GameType Type(const std::string& fault) {
  GameType type{};
  type.short_name = "vault";
  type.utility = GameType::Utility::kGeneralSum;
  type.chance_mode = fault == "sampled" ? GameType::ChanceMode::kSampledStochastic
                                        : GameType::ChanceMode::kDeterministic;
  type.provides_observation_tensor = fault != "no_tensor";
  type.parameter_specification = {{"fault", GameParameter("none")}};
  return type;
}

class VaultGame : public Game {
 public:
  VaultGame(const GameParameters& parameters, const std::string& fault)
      : Game(Type(fault), parameters), fault_(fault) {}

  std::unique_ptr<State> NewInitialState() const override {
    return std::make_unique<VaultState>(shared_from_this(), fault_);
  }

  int NumDistinctActions() const override { return kChoices; }
  int MaxGameLength() const override { return kDigits - (fault_ == "too_long"); }
  int NumPlayers() const override { return 1; }
  double MinUtility() const override { return 0; }
  double MaxUtility() const override { return kDigits; }
  std::vector<int> ObservationTensorShape() const override { return {1}; }

 private:
  const std::string fault_;
};

std::shared_ptr<const Game> Factory(const GameParameters& parameters) {
  const std::string fault = parameters.contains("fault") ? parameters.at("fault").ToString() : "";
  return std::make_shared<VaultGame>(parameters, fault);
}

REGISTER_SPIEL_GAME(Type("none"), Factory)

}  // namespace
}  // namespace open_spiel
