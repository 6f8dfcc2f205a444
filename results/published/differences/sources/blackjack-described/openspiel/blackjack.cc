// Blackjack at depth d: 52d cards and a target of 21d.
// The bug: a hand scores exactly the target. Twin of games/rl/blackjack.rl.
#include <algorithm>
#include <memory>
#include <numeric>
#include <string>
#include <vector>

#include "gamefuzz.h"
#include "open_spiel/spiel.h"

namespace open_spiel {
namespace {

constexpr int kDealtCards = 4;
enum : Action { kHit, kStand, kNumActions };

const GameType kGameType{
    .short_name = "blackjack",
    .long_name = "Blackjack with a planted bug",
    .dynamics = GameType::Dynamics::kSequential,
    .chance_mode = GameType::ChanceMode::kExplicitStochastic,
    .information = GameType::Information::kPerfectInformation,
    .utility = GameType::Utility::kGeneralSum,
    .reward_model = GameType::RewardModel::kTerminal,
    .max_num_players = 1,
    .min_num_players = 1,
    .provides_information_state_string = false,
    .provides_information_state_tensor = false,
    .provides_observation_string = false,
    .provides_observation_tensor = false,
    .parameter_specification = {},
};

struct Hand {
  int hard_total = 0;
  int aces = 0;
  int score = 0;

  void Receive(int rank, int target) {
    if (rank == 1) ++aces;
    hard_total += std::min(rank, 10);
    score = hard_total;
    if (hard_total < target) score += 10 * std::min(aces, (target - hard_total) / 10);
    if (score == target) planted_bug();
  }
};

// A chance outcome is a card. They go from aces to kings, as the twin's do, so that the same pick
// takes the same rank on both sides.
class BlackjackState : public State {
 public:
  BlackjackState(std::shared_ptr<const Game> game, int depth)
      : State(std::move(game)), target_(21 * depth), copies_(4 * depth), deck_(52 * depth) {
    std::iota(deck_.begin(), deck_.end(), 0);
  }

  Player CurrentPlayer() const override {
    if (phase_ == Phase::kOver) return kTerminalPlayerId;
    return phase_ == Phase::kChoosing ? 0 : kChancePlayerId;
  }

  bool IsTerminal() const override { return phase_ == Phase::kOver; }

  std::vector<Action> LegalActions() const override {
    if (IsTerminal()) return {};
    if (IsChanceNode()) return LegalChanceOutcomes();
    return {kHit, kStand};
  }

  // The default would work out every probability only to drop it.
  std::vector<Action> LegalChanceOutcomes() const override { return deck_; }

  ActionsAndProbs ChanceOutcomes() const override {
    const double probability = 1.0 / deck_.size();
    ActionsAndProbs outcomes;
    outcomes.reserve(deck_.size());
    for (Action card : deck_) outcomes.emplace_back(card, probability);
    return outcomes;
  }

  std::vector<double> Returns() const override {
    if (!IsTerminal()) return {0};
    if (player_.score > target_) return {-1};
    if (dealer_.score > target_ || player_.score > dealer_.score) return {1};
    return {player_.score == dealer_.score ? 0.0 : -1.0};
  }

  std::string ActionToString(Player player, Action action) const override {
    if (player == kChancePlayerId) return absl::StrCat("rank ", RankOf(action));
    return action == kHit ? "hit" : "stand";
  }

  std::string ToString() const override {
    return absl::StrCat("player ", player_.score, ", dealer ", dealer_.score);
  }

  std::unique_ptr<State> Clone() const override { return std::make_unique<BlackjackState>(*this); }

 protected:
  void DoApplyAction(Action action) override {
    switch (phase_) {
      case Phase::kDealing:
        Give(action, dealt_ % 2 == 0 ? player_ : dealer_);
        if (++dealt_ == kDealtCards) phase_ = Phase::kChoosing;
        break;
      case Phase::kChoosing:
        phase_ = action == kHit ? Phase::kHitting : DealerPhase();
        break;
      case Phase::kHitting:
        Give(action, player_);
        phase_ = player_.score > target_ ? Phase::kOver : Phase::kChoosing;
        break;
      case Phase::kDealerDrawing:
        Give(action, dealer_);
        phase_ = DealerPhase();
        break;
      case Phase::kOver:
        SpielFatalError("The game is over.");
    }
  }

 private:
  enum class Phase { kDealing, kChoosing, kHitting, kDealerDrawing, kOver };

  int RankOf(Action card) const { return card / copies_ + 1; }

  Phase DealerPhase() const {
    return dealer_.score < target_ - 4 ? Phase::kDealerDrawing : Phase::kOver;
  }

  void Give(Action card, Hand& hand) {
    deck_.erase(std::lower_bound(deck_.begin(), deck_.end(), card));
    hand.Receive(RankOf(card), target_);
  }

  int target_;
  int copies_;                // Of each rank.
  std::vector<Action> deck_;  // Sorted.
  Hand player_;
  Hand dealer_;
  int dealt_ = 0;
  Phase phase_ = Phase::kDealing;
};

class BlackjackGame : public Game {
 public:
  explicit BlackjackGame(const GameParameters& parameters) : Game(kGameType, parameters) {}

  std::unique_ptr<State> NewInitialState() const override {
    return std::make_unique<BlackjackState>(shared_from_this(), depth_);
  }

  int NumDistinctActions() const override { return kNumActions; }
  int MaxChanceOutcomes() const override { return 52 * depth_; }
  int MaxGameLength() const override { return 52 * depth_; }
  int NumPlayers() const override { return 1; }
  double MinUtility() const override { return -1; }
  double MaxUtility() const override { return 1; }

 private:
  const int depth_ = bug_depth();
};

std::shared_ptr<const Game> Factory(const GameParameters& parameters) {
  return std::make_shared<BlackjackGame>(parameters);
}

REGISTER_SPIEL_GAME(kGameType, Factory)

}  // namespace
}  // namespace open_spiel
