// Blackjack at depth d, by the rules and with the costs of the thesis's OpenSpiel benchmark.
// There are 52d cards and the target is 21d. The bug: a hand is counted at exactly the target.
#include <algorithm>
#include <memory>
#include <numeric>
#include <string>
#include <vector>

#include "gamefuzz.h"
#include "open_spiel/spiel.h"

namespace open_spiel {
namespace {

constexpr int kRanks = 13;
enum : Action { kHit, kStand, kNumActions };
enum Seat { kPlayer, kDealer, kSeats };

const GameType kGameType{
    .short_name = "blackjack",
    .long_name = "Blackjack with a planted bug, as published",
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

// A chance outcome is a card. They are numbered suit by suit, each from its ace to its king.
class BlackjackState : public State {
 public:
  BlackjackState(std::shared_ptr<const Game> game, int depth)
      : State(std::move(game)), target_(21 * depth), shoe_(52 * depth) {
    std::iota(shoe_.begin(), shoe_.end(), 0);
  }

  Player CurrentPlayer() const override {
    if (phase_ == Phase::kOver) return kTerminalPlayerId;
    return phase_ == Phase::kChoosing ? 0 : kChancePlayerId;
  }

  bool IsTerminal() const override { return phase_ == Phase::kOver; }

  // At a chance node this works out every probability, only to drop it.
  std::vector<Action> LegalActions() const override {
    if (IsChanceNode()) return LegalChanceOutcomes();
    if (IsTerminal()) return {};
    return {kHit, kStand};
  }

  ActionsAndProbs ChanceOutcomes() const override {
    ActionsAndProbs outcomes;
    outcomes.reserve(shoe_.size());
    for (int card : shoe_) outcomes.emplace_back(card, 1.0 / shoe_.size());
    return outcomes;
  }

  std::vector<double> Returns() const override {
    if (!IsTerminal()) return {0};
    const int player = Score(kPlayer), dealer = Score(kDealer);
    if (player > target_) return {-1};
    if (dealer > target_ || player > dealer) return {1};
    return {player == dealer ? 0.0 : -1.0};
  }

  std::string ActionToString(Player player, Action action) const override {
    if (player == kChancePlayerId) return absl::StrCat("rank ", action % kRanks + 1);
    return action == kHit ? "hit" : "stand";
  }

  std::string ToString() const override {
    return absl::StrCat("points without aces ", absl::StrJoin(pips_, " "), ", aces ",
                        absl::StrJoin(aces_, " "), IsChanceNode() ? ", dealing" : ", choosing");
  }

  std::unique_ptr<State> Clone() const override { return std::make_unique<BlackjackState>(*this); }

 protected:
  void DoApplyAction(Action action) override {
    switch (phase_) {
      case Phase::kDealing:  // The player gets both cards first, and no hand is counted yet.
        Give(action, hands_[kPlayer].size() < 2 ? kPlayer : kDealer);
        if (hands_[kDealer].size() == 2) phase_ = Phase::kChoosing;
        break;
      case Phase::kChoosing:  // Any other action is accepted, and does nothing.
        if (action == kHit) phase_ = Phase::kHitting;
        if (action == kStand) phase_ = DealerPhase();
        break;
      case Phase::kHitting:
        Give(action, kPlayer);
        phase_ = Count(kPlayer) > target_ ? Phase::kOver : Phase::kChoosing;
        break;
      case Phase::kDealerDrawing:
        Give(action, kDealer);
        phase_ = Count(kDealer) > target_ ? Phase::kOver : DealerPhase();
        break;
      case Phase::kOver:
        SpielFatalError("The game is over.");
    }
  }

 private:
  enum class Phase { kDealing, kChoosing, kHitting, kDealerDrawing, kOver };

  Phase DealerPhase() const {
    return Count(kDealer) < target_ - 4 ? Phase::kDealerDrawing : Phase::kOver;
  }

  // A card is an `int`, so only the low 32 bits of an action count. The whole shoe is searched.
  void Give(int card, Seat seat) {
    if (!std::erase(shoe_, card)) throw gamefuzz::BadAction();
    hands_[seat].push_back(card);
    const int rank = card % kRanks + 1;
    if (rank == 1) {
      ++aces_[seat];
    } else if (rank <= 10) {
      pips_[seat] += rank;
    } else {
      pips_[seat] += 10;
    }
  }

  // Tries each number of aces as elevens, and keeps the best total that is not over the target.
  int Score(Seat seat) const {
    const int hard = pips_[seat] + aces_[seat];
    int best = hard;
    for (int elevens = 1; elevens <= aces_[seat]; ++elevens) {
      if (hard + 10 * elevens <= target_) best = hard + 10 * elevens;
    }
    return best;
  }

  int Count(Seat seat) const {
    const int score = Score(seat);
    if (score == target_) planted_bug();
    return score;
  }

  int target_;
  std::vector<int> shoe_;
  std::vector<std::vector<int>> hands_{kSeats};
  std::vector<int> pips_{0, 0};  // The points of a hand without its aces.
  std::vector<int> aces_{0, 0};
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

GAMEFUZZ_GAME_CHECKS_ACTIONS
