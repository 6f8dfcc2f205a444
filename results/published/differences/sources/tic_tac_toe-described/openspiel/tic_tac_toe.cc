// Tic-tac-toe at depth d: d games in a row, each opened by player 0.
// The bug: the last game is won on the secondary diagonal. Twin of games/rl/tic_tac_toe.rl.
#include <array>
#include <memory>
#include <string>
#include <vector>

#include "gamefuzz.h"
#include "open_spiel/spiel.h"

namespace open_spiel {
namespace {

constexpr int kSquares = 9;
constexpr char kEmpty = '.';

const GameType kGameType{
    .short_name = "tic_tac_toe",
    .long_name = "A match of tic-tac-toe with a planted bug",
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
    squares_.fill(kEmpty);
  }

  Player CurrentPlayer() const override { return IsTerminal() ? kTerminalPlayerId : marks_ % 2; }

  bool IsTerminal() const override { return games_left_ == 0; }

  std::vector<Action> LegalActions() const override {
    if (IsTerminal()) return {};
    std::vector<Action> actions;
    actions.reserve(kSquares - marks_);
    for (int square = 0; square < kSquares; ++square) {
      if (squares_[square] == kEmpty) actions.push_back(square);
    }
    return actions;
  }

  std::vector<double> Returns() const override {
    if (!IsTerminal() || lead_ == 0) return {0, 0};
    return lead_ > 0 ? std::vector<double>{1, -1} : std::vector<double>{-1, 1};
  }

  std::string ActionToString(Player, Action action) const override {
    return absl::StrCat("mark ", action % 3, " ", action / 3);
  }

  std::string ToString() const override {
    return absl::StrCat(std::string(squares_.begin(), squares_.end()), ", games left ",
                        games_left_);
  }

  std::unique_ptr<State> Clone() const override { return std::make_unique<MatchState>(*this); }

 protected:
  void DoApplyAction(Action action) override {
    const char mark = marks_ % 2 == 0 ? 'x' : 'o';
    squares_[action] = mark;
    ++marks_;
    const bool won = HasWon(mark, action % 3, action / 3);
    if (!won && marks_ < kSquares) return;
    if (--games_left_ == 0 && HasSecondaryDiagonal(mark)) planted_bug();
    if (won) lead_ += mark == 'x' ? 1 : -1;
    squares_.fill(kEmpty);
    marks_ = 0;
  }

 private:
  bool HasLine(char mark, int first, int step) const {
    return squares_[first] == mark && squares_[first + step] == mark &&
           squares_[first + 2 * step] == mark;
  }

  bool HasSecondaryDiagonal(char mark) const { return HasLine(mark, 2, 2); }

  // Whether the mark just made at (x, y) has won.
  bool HasWon(char mark, int x, int y) const {
    return HasLine(mark, 3 * y, 1) || HasLine(mark, x, 3) || HasLine(mark, 0, 4) ||
           HasSecondaryDiagonal(mark);
  }

  std::array<char, kSquares> squares_;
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
