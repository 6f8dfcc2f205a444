// Tic-tac-toe at depth d, by the rules and with the costs of the thesis's OpenSpiel benchmark.
// It is d games in a row. The bug: the last game is won on the secondary diagonal.
//
// A column never wins, because the benchmark's loop over one tests the wrong counter. There the
// driver starts each game. Here the state does, which takes the same picks.
#include <array>
#include <memory>
#include <string>
#include <vector>

#include "gamefuzz.h"
#include "open_spiel/spiel.h"

namespace open_spiel {
namespace {

constexpr int kSide = 3;
constexpr int kSquares = kSide * kSide;
constexpr int kNobody = -1;

const GameType kGameType{
    .short_name = "tic_tac_toe",
    .long_name = "A match of tic-tac-toe with a planted bug, as published",
    .dynamics = GameType::Dynamics::kSequential,
    .chance_mode = GameType::ChanceMode::kDeterministic,
    .information = GameType::Information::kPerfectInformation,
    .utility = GameType::Utility::kZeroSum,
    .reward_model = GameType::RewardModel::kTerminal,
    .max_num_players = 2,
    .min_num_players = 2,
    .provides_information_state_string = false,
    .provides_information_state_tensor = false,
    .provides_observation_string = false,
    .provides_observation_tensor = false,
    .parameter_specification = {},
};

// An action is a square: 3y + x.
class MatchState : public State {
 public:
  MatchState(std::shared_ptr<const Game> game, int depth)
      : State(std::move(game)), games_left_(depth) {
    owners_.fill(kNobody);
  }

  Player CurrentPlayer() const override { return IsTerminal() ? kTerminalPlayerId : marks_ % 2; }

  bool IsTerminal() const override { return games_left_ == 0; }

  std::vector<Action> LegalActions() const override {
    if (IsTerminal()) return {};
    std::vector<Action> free;
    for (int square = 0; square < kSquares; ++square) {
      if (owners_[square] == kNobody) free.push_back(square);
    }
    return free;
  }

  std::vector<double> Returns() const override {
    if (!IsTerminal() || lead_ == 0) return {0, 0};
    return lead_ > 0 ? std::vector<double>{1, -1} : std::vector<double>{-1, 1};
  }

  std::string ActionToString(Player, Action action) const override {
    return absl::StrCat("mark ", action % kSide, " ", action / kSide);
  }

  // Built a square at a time.
  std::string ToString() const override {
    std::string text;
    for (int y = 0; y < kSide; ++y) {
      if (y > 0) absl::StrAppend(&text, "\n");
      for (int x = 0; x < kSide; ++x) absl::StrAppend(&text, Symbol(owners_[kSide * y + x]));
    }
    return text;
  }

  std::unique_ptr<State> Clone() const override { return std::make_unique<MatchState>(*this); }

 protected:
  void DoApplyAction(Action action) override {
    if (action < 0 || action >= kSquares || owners_[action] != kNobody) {
      throw gamefuzz::BadAction();
    }
    const Player player = CurrentPlayer();
    owners_[action] = player;
    ++marks_;
    if (HasWon(player)) {
      if (OwnsSecondaryDiagonal(player) && games_left_ == 1) planted_bug();
      lead_ += player == 0 ? 1 : -1;
    } else if (marks_ < kSquares) {
      return;
    }
    --games_left_;
    owners_.fill(kNobody);
    marks_ = 0;
  }

 private:
  static std::string Symbol(Player owner) {
    if (owner == kNobody) return ".";
    return owner == 0 ? "x" : "o";
  }

  bool OwnsLine(Player player, int first, int step) const {
    for (int count = 0; count < kSide; ++count) {
      if (owners_[first + count * step] != player) return false;
    }
    return true;
  }

  bool OwnsSecondaryDiagonal(Player player) const { return OwnsLine(player, kSide - 1, kSide - 1); }

  bool HasWon(Player player) const {
    for (int y = 0; y < kSide; ++y) {
      if (OwnsLine(player, kSide * y, 1)) return true;
    }
    return OwnsLine(player, 0, kSide + 1) || OwnsSecondaryDiagonal(player);
  }

  std::array<Player, kSquares> owners_;
  int marks_ = 0;
  int games_left_;
  int lead_ = 0;  // Player 0's wins less player 1's.
};

class MatchGame : public Game {
 public:
  explicit MatchGame(const GameParameters& parameters) : Game(kGameType, parameters) {}

  std::unique_ptr<State> NewInitialState() const override {
    return std::make_unique<MatchState>(shared_from_this(), depth_);
  }

  int NumDistinctActions() const override { return kSquares; }
  int MaxGameLength() const override { return kSquares * depth_; }
  int NumPlayers() const override { return 2; }
  double MinUtility() const override { return -1; }
  double MaxUtility() const override { return 1; }
  absl::optional<double> UtilitySum() const override { return 0; }

 private:
  const int depth_ = bug_depth();
};

std::shared_ptr<const Game> Factory(const GameParameters& parameters) {
  return std::make_shared<MatchGame>(parameters);
}

REGISTER_SPIEL_GAME(kGameType, Factory)

}  // namespace
}  // namespace open_spiel

GAMEFUZZ_GAME_CHECKS_ACTIONS
