// Crazy eights at depth d: two players and 4d cards, of ranks 1 to d.
// The bug: the deck's last card is taken. Twin of games/rl/crazy_eights.rl.
#include <algorithm>
#include <array>
#include <memory>
#include <numeric>
#include <string>
#include <vector>

#include "gamefuzz.h"
#include "open_spiel/spiel.h"

namespace open_spiel {
namespace {

constexpr int kPlayers = 2;
constexpr int kSuits = 4;
constexpr int kHandSize = 7;
constexpr int kMaxDraws = 3;
constexpr int kEight = 8;

// The first 4d actions are the cards: 4 * (rank - 1) + suit. These are counted on from there, as
// is the chance outcome that picks who starts.
enum : Action { kDraw, kPass, kFirstSuit, kOtherActions = kFirstSuit + kSuits };

const GameType kGameType{
    .short_name = "crazy_eights",
    .long_name = "Crazy eights with a planted bug",
    .dynamics = GameType::Dynamics::kSequential,
    .chance_mode = GameType::ChanceMode::kExplicitStochastic,
    .information = GameType::Information::kImperfectInformation,
    .utility = GameType::Utility::kZeroSum,
    .reward_model = GameType::RewardModel::kTerminal,
    .max_num_players = kPlayers,
    .min_num_players = kPlayers,
    .provides_information_state_string = false,
    .provides_information_state_tensor = false,
    .provides_observation_string = false,
    .provides_observation_tensor = false,
    .parameter_specification = {},
};

using Pile = std::vector<Action>;  // Sorted.

int RankOf(Action card) { return card / kSuits + 1; }
int SuitOf(Action card) { return card % kSuits; }
void Add(Pile& pile, Action card) { pile.insert(std::ranges::lower_bound(pile, card), card); }
void Remove(Pile& pile, Action card) { pile.erase(std::ranges::lower_bound(pile, card)); }

class CrazyEightsState : public State {
 public:
  CrazyEightsState(std::shared_ptr<const Game> game, int cards)
      : State(std::move(game)), cards_(cards), deck_(cards) {
    std::iota(deck_.begin(), deck_.end(), 0);
  }

  Player CurrentPlayer() const override {
    if (phase_ == Phase::kOver) return kTerminalPlayerId;
    return phase_ == Phase::kChoosing || phase_ == Phase::kNamingSuit ? current_ : kChancePlayerId;
  }

  bool IsTerminal() const override { return phase_ == Phase::kOver; }

  std::vector<Action> LegalActions() const override {
    if (IsTerminal()) return {};
    if (IsChanceNode()) return LegalChanceOutcomes();
    std::vector<Action> actions;
    if (phase_ == Phase::kNamingSuit) {
      for (int suit = 0; suit < kSuits; ++suit) actions.push_back(cards_ + kFirstSuit + suit);
      return actions;
    }
    for (Action card : hands_[current_]) {
      if (IsPlayable(card)) actions.push_back(card);
    }
    actions.push_back(cards_ + (draws_ < kMaxDraws ? kDraw : kPass));
    return actions;
  }

  // The default would work out every probability only to drop it.
  std::vector<Action> LegalChanceOutcomes() const override {
    if (phase_ == Phase::kPickingStarter) return {cards_, cards_ + 1};
    Pile cards = deck_;
    // Some are always left: eights exist from depth 8, which leaves 18 cards after the deal.
    if (phase_ == Phase::kRevealing) {
      std::erase_if(cards, [](Action card) { return RankOf(card) == kEight; });
    }
    return cards;
  }

  ActionsAndProbs ChanceOutcomes() const override {
    const std::vector<Action> actions = LegalChanceOutcomes();
    ActionsAndProbs outcomes;
    outcomes.reserve(actions.size());
    for (Action action : actions) outcomes.emplace_back(action, 1.0 / actions.size());
    return outcomes;
  }

  std::vector<double> Returns() const override {
    if (!IsTerminal()) return {0, 0};
    return current_ == 0 ? std::vector<double>{1, -1} : std::vector<double>{-1, 1};
  }

  std::string ActionToString(Player player, Action action) const override {
    const bool chance = player == kChancePlayerId;
    if (action < cards_) {
      return absl::StrCat(chance ? "" : "play ", "rank ", RankOf(action), " suit ", SuitOf(action));
    }
    const Action other = action - cards_;
    if (chance) return absl::StrCat("starter ", other);
    if (other >= kFirstSuit) return absl::StrCat("suit ", other - kFirstSuit);
    return other == kDraw ? "draw" : "pass";
  }

  std::string ToString() const override {
    return absl::StrCat("top rank ", top_rank_, " suit ", top_suit_, "\n",
                        absl::StrJoin(hands_[0], " "), "\n", absl::StrJoin(hands_[1], " "));
  }

  std::unique_ptr<State> Clone() const override {
    return std::make_unique<CrazyEightsState>(*this);
  }

 protected:
  void DoApplyAction(Action action) override {
    switch (phase_) {
      case Phase::kDealing:
        Add(hands_[current_], TakeFromDeck(action));
        current_ = 1 - current_;
        if (hands_[1].size() == kHandSize) phase_ = Phase::kRevealing;
        break;
      case Phase::kRevealing:
        PutOnTop(TakeFromDeck(action));
        phase_ = Phase::kPickingStarter;
        break;
      case Phase::kPickingStarter:
        current_ = action - cards_;
        phase_ = Phase::kChoosing;
        break;
      case Phase::kChoosing:
        if (action < cards_) {
          Play(action);
        } else if (action == cards_ + kDraw) {
          phase_ = Phase::kDrawing;
        } else {
          EndTurn();
        }
        break;
      case Phase::kDrawing:
        Add(hands_[current_], TakeFromDeck(action));
        ++draws_;
        phase_ = Phase::kChoosing;
        break;
      case Phase::kNamingSuit:
        top_suit_ = action - cards_ - kFirstSuit;
        EndTurn();
        break;
      case Phase::kOver:
        SpielFatalError("The game is over.");
    }
  }

 private:
  enum class Phase {
    kDealing,
    kRevealing,
    kPickingStarter,
    kChoosing,
    kDrawing,
    kNamingSuit,
    kOver
  };

  bool IsPlayable(Action card) const {
    return RankOf(card) == kEight || SuitOf(card) == top_suit_ || RankOf(card) == top_rank_;
  }

  Action TakeFromDeck(Action card) {
    if (deck_.size() == 1) planted_bug();
    Remove(deck_, card);
    return card;
  }

  void PutOnTop(Action card) {
    top_rank_ = RankOf(card);
    top_suit_ = SuitOf(card);
  }

  void Play(Action card) {
    Remove(hands_[current_], card);
    PutOnTop(card);
    if (hands_[current_].empty()) {
      phase_ = Phase::kOver;
    } else if (top_rank_ == kEight) {
      phase_ = Phase::kNamingSuit;
    } else {
      EndTurn();
    }
  }

  void EndTurn() {
    current_ = 1 - current_;
    draws_ = 0;
    phase_ = Phase::kChoosing;
  }

  int cards_;
  Pile deck_;
  std::array<Pile, kPlayers> hands_;
  int top_rank_ = 0;
  int top_suit_ = 0;
  Player current_ = 0;
  int draws_ = 0;
  Phase phase_ = Phase::kDealing;
};

class CrazyEightsGame : public Game {
 public:
  explicit CrazyEightsGame(const GameParameters& parameters) : Game(kGameType, parameters) {}

  std::unique_ptr<State> NewInitialState() const override {
    return std::make_unique<CrazyEightsState>(shared_from_this(), cards_);
  }

  int NumDistinctActions() const override { return cards_ + kOtherActions; }
  int MaxChanceOutcomes() const override { return cards_ + kPlayers; }
  // A card is drawn, played and followed by a suit at most once, and a pass takes three draws.
  int MaxGameLength() const override { return 4 * cards_; }
  int NumPlayers() const override { return kPlayers; }
  double MinUtility() const override { return -1; }
  double MaxUtility() const override { return 1; }
  absl::optional<double> UtilitySum() const override { return 0; }

 private:
  const int cards_ = kSuits * bug_depth();
};

std::shared_ptr<const Game> Factory(const GameParameters& parameters) {
  return std::make_shared<CrazyEightsGame>(parameters);
}

REGISTER_SPIEL_GAME(kGameType, Factory)

}  // namespace
}  // namespace open_spiel
