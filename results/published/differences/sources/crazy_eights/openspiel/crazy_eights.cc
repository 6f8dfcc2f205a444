// Crazy eights at depth d, by the rules and with the costs of the thesis's OpenSpiel benchmark,
// which is OpenSpiel's own game with d ranks, two players and no special cards.
// The bug: the deck's last card is taken.
#include <algorithm>
#include <memory>
#include <string>
#include <vector>

#include "gamefuzz.h"
#include "open_spiel/abseil-cpp/absl/strings/str_format.h"
#include "open_spiel/spiel.h"

namespace open_spiel {
namespace {

constexpr int kPlayers = 2;
constexpr int kSuits = 4;
constexpr int kHandSize = 7;
constexpr int kMaxDraws = 3;
constexpr int kEight = 6;  // Ranks count from the two, so eights exist from depth 7.
constexpr size_t kColumnWidth = 40;

// The first 4d actions are the cards: 4 * rank + suit. These are counted on from there, as is the
// chance outcome that picks the dealer.
enum : int { kDraw, kPass, kFirstSuit, kOtherActions = kFirstSuit + kSuits };

const GameType kGameType{
    .short_name = "crazy_eights",
    .long_name = "Crazy eights with a planted bug, as published",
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

using Pile = std::vector<int>;  // For each card, 1 if it is in the pile.

int RankOf(int card) { return card / kSuits; }
int SuitOf(int card) { return card % kSuits; }
char RankSymbol(int rank) { return rank < 13 ? "23456789TJQKA"[rank] : '+'; }
char SuitSymbol(int suit) { return "CDHS"[suit]; }
std::string NameOf(int card) { return {RankSymbol(RankOf(card)), SuitSymbol(SuitOf(card))}; }

void Require(bool holds) {
  if (!holds) throw gamefuzz::BadAction();
}

class CrazyEightsState : public State {
 public:
  CrazyEightsState(std::shared_ptr<const Game> game, int cards)
      : State(std::move(game)),
        cards_(cards),
        in_deck_(cards),
        deck_(cards, 1),
        hands_(kPlayers, Pile(cards)) {}

  Player CurrentPlayer() const override {
    if (phase_ == Phase::kOver) return kTerminalPlayerId;
    return phase_ == Phase::kChoosing || phase_ == Phase::kNamingSuit ? current_ : kChancePlayerId;
  }

  bool IsTerminal() const override { return phase_ == Phase::kOver; }

  std::vector<Action> LegalActions() const override {
    std::vector<Action> actions;
    if (phase_ == Phase::kPickingDealer) {
      for (Player player = 0; player < kPlayers; ++player) actions.push_back(cards_ + player);
    } else if (phase_ == Phase::kNamingSuit) {
      for (int suit = 0; suit < kSuits; ++suit) actions.push_back(cards_ + kFirstSuit + suit);
    } else if (phase_ == Phase::kChoosing) {
      if (draws_ == kMaxDraws) actions.push_back(cards_ + kPass);
      for (int card = 0; card < cards_; ++card) {
        if (hands_[current_][card] && IsPlayable(card)) actions.push_back(card);
      }
      if (draws_ < kMaxDraws) actions.push_back(cards_ + kDraw);
      std::ranges::sort(actions);
    } else if (!IsTerminal()) {
      for (int card = 0; card < cards_; ++card) {
        if (deck_[card]) actions.push_back(card);
      }
    }
    return actions;
  }

  ActionsAndProbs ChanceOutcomes() const override {
    const std::vector<Action> actions = LegalActions();
    ActionsAndProbs outcomes;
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
      return absl::StrCat(chance ? "" : "play ", "rank ", RankOf(action) + 2, " suit ",
                          SuitOf(action));
    }
    const int other = action - cards_;
    if (chance) return absl::StrCat("dealer ", other);
    if (other >= kFirstSuit) return absl::StrCat("suit ", other - kFirstSuit);
    return other == kDraw ? "draw" : "pass";
  }

  // A line for every move so far, then both hands. This is most of the cost of an exec.
  std::string ToString() const override {
    std::string text;
    for (size_t move = 0; move < history_.size(); ++move) absl::StrAppend(&text, Narrate(move));
    if (top_ >= 0) {
      absl::StrAppend(&text, absl::StrFormat("On top: %s\n", NameOf(top_)));
      absl::StrAppend(&text, absl::StrFormat("Suit to follow: %c\n", SuitSymbol(top_suit_)));
    }
    absl::StrAppend(&text, absl::StrFormat("Cards that are still in the deck: %d\n", in_deck_));
    for (int suit = 0; suit < kSuits; ++suit) {
      std::string row;
      for (const Pile& hand : hands_) absl::StrAppend(&row, Column(hand, suit));
      absl::StrAppend(&text, row, "\n");
    }
    return text;
  }

  std::unique_ptr<State> Clone() const override {
    return std::make_unique<CrazyEightsState>(*this);
  }

 protected:
  void DoApplyAction(Action whole_action) override {
    const int action = whole_action;  // Only the low 32 bits count.
    switch (phase_) {
      case Phase::kPickingDealer:
        Require(action >= cards_ && action < cards_ + kPlayers);
        current_ = 1 - (action - cards_);
        phase_ = Phase::kDealing;
        break;
      case Phase::kDealing:
        TakeFromDeck(action);
        if (cards_ - in_deck_ < kPlayers * kHandSize) {
          current_ = 1 - current_;
        } else {
          phase_ = Phase::kRevealing;
        }
        break;
      case Phase::kRevealing:
        Reveal(action);
        break;
      case Phase::kDrawing:
        TakeFromDeck(action);
        ++draws_;
        phase_ = Phase::kChoosing;
        break;
      case Phase::kChoosing:
      case Phase::kNamingSuit:
        Choose(action);
        break;
      case Phase::kOver:
        SpielFatalError("The game is over.");
    }
  }

 private:
  enum class Phase {
    kPickingDealer,
    kDealing,
    kRevealing,
    kChoosing,
    kDrawing,
    kNamingSuit,
    kOver
  };

  bool IsCard(int action) const { return action >= 0 && action < cards_; }

  bool IsPlayable(int card) const {
    return RankOf(card) == kEight || SuitOf(card) == top_suit_ || RankOf(card) == RankOf(top_);
  }

  void TakeFromDeck(int card) {
    Require(IsCard(card) && deck_[card]);
    deck_[card] = 0;
    hands_[current_][card] = 1;
    if (--in_deck_ == 0) planted_bug();
  }

  // An eight goes back into the deck. Any other card is also left in the dealer's hand.
  void Reveal(int card) {
    TakeFromDeck(card);
    if (RankOf(card) == kEight) {
      std::swap(deck_[card], hands_[current_][card]);
      ++in_deck_;
      return;
    }
    PutOnTop(card);
    EndTurn();
  }

  // A pass is never refused, though it is a legal action only after three draws.
  void Choose(int action) {
    if (action == cards_ + kPass) {
      if (draws_ == kMaxDraws) draws_ = 0;
      current_ = 1 - current_;
    } else if (action == cards_ + kDraw) {
      Require(draws_ < kMaxDraws && phase_ == Phase::kChoosing);
      phase_ = Phase::kDrawing;
    } else if (phase_ == Phase::kNamingSuit) {
      Require(action >= cards_ + kFirstSuit && action < cards_ + kOtherActions);
      top_suit_ = action - cards_ - kFirstSuit;
      EndTurn();
    } else {
      Play(action);
    }
  }

  void Play(int card) {
    Pile& hand = hands_[current_];
    Require(IsCard(card) && hand[card] && IsPlayable(card));
    hand[card] = 0;
    PutOnTop(card);
    if (std::ranges::count(hand, 1) == 0) {
      phase_ = Phase::kOver;
    } else if (RankOf(card) == kEight) {
      phase_ = Phase::kNamingSuit;
    } else {
      EndTurn();
    }
  }

  void PutOnTop(int card) {
    top_ = card;
    top_suit_ = SuitOf(card);
    draws_ = 0;
  }

  void EndTurn() {
    current_ = 1 - current_;
    phase_ = Phase::kChoosing;
  }

  std::string Narrate(size_t move) const {
    const auto [player, whole_action] = history_[move];
    const int action = whole_action, other = action - cards_;
    if (move == 0) return absl::StrFormat("The dealer is player %d\n", other);
    if (move <= kPlayers * kHandSize) {
      return absl::StrFormat("Card %d of the deal is %s\n", move, NameOf(action));
    }
    if (player == kChancePlayerId) {
      return absl::StrFormat("Move %d turns up %s\n", move, NameOf(action));
    }
    if (other == kDraw) return absl::StrFormat("Player %d asks for a card\n", player);
    if (other == kPass) return absl::StrFormat("Player %d gives up the turn\n", player);
    if (other >= kFirstSuit) {
      return absl::StrFormat("Player %d calls for %c\n", player, SuitSymbol(other - kFirstSuit));
    }
    // The benchmark refuses to print a game in which card 0 was played, which ends the input.
    Require(action != 0);
    return absl::StrFormat("Player %d puts down %s\n", player, NameOf(action));
  }

  std::string Column(const Pile& hand, int suit) const {
    std::string ranks(cards_ / kSuits, ' ');
    for (size_t rank = 0; rank < ranks.size(); ++rank) {
      if (hand[kSuits * rank + suit]) ranks[rank] = RankSymbol(rank);
    }
    std::string column = absl::StrFormat("Held in %c: %s", SuitSymbol(suit), ranks);
    column.resize(std::max(column.size(), kColumnWidth), ' ');
    return column;
  }

  int cards_;
  int in_deck_;
  Pile deck_;
  std::vector<Pile> hands_;
  int top_ = -1;
  int top_suit_ = 0;
  Player current_ = 0;
  int draws_ = 0;
  Phase phase_ = Phase::kPickingDealer;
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

GAMEFUZZ_GAME_CHECKS_ACTIONS
