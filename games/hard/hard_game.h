// Makes an OpenSpiel game of a struct of rules, so that each twin in this folder is only its rules.
//
// The game is deterministic, pays nothing and has no tensor: its state shows only in its text.
// `Rules` has the constants kName, kActions, kMostMoves and kPlayers, who move in turn, and:
//
//   static std::string Name(int action);   the move as its RuleBook twin writes it
//   bool Allows(int action) const;
//   void Play(int action);
//   bool IsOver() const;
//   std::string Text() const;
#ifndef GAMEFUZZ_HARD_GAME_H_
#define GAMEFUZZ_HARD_GAME_H_

#include <memory>
#include <string>
#include <vector>

#include "open_spiel/spiel.h"

namespace open_spiel {

template <typename Rules>
class HardState : public State {
 public:
  using State::State;

  Player CurrentPlayer() const override {
    return IsTerminal() ? kTerminalPlayerId : MoveNumber() % Rules::kPlayers;
  }

  std::vector<Action> LegalActions() const override {
    std::vector<Action> actions;
    if (IsTerminal()) return actions;
    actions.reserve(Rules::kActions);
    for (int action = 0; action < Rules::kActions; ++action) {
      if (rules_.Allows(action)) actions.push_back(action);
    }
    return actions;
  }

  bool IsTerminal() const override { return rules_.IsOver(); }
  std::vector<double> Returns() const override { return std::vector<double>(Rules::kPlayers); }
  std::string ActionToString(Player, Action action) const override { return Rules::Name(action); }
  std::string ToString() const override { return rules_.Text(); }
  std::unique_ptr<State> Clone() const override { return std::make_unique<HardState>(*this); }

 protected:
  void DoApplyAction(Action action) override { rules_.Play(action); }

 private:
  Rules rules_;
};

template <typename Rules>
class HardGame : public Game {
 public:
  explicit HardGame(const GameParameters& parameters) : Game(Type(), parameters) {}

  static GameType Type() {
    GameType type{};
    type.short_name = type.long_name = Rules::kName;
    type.dynamics = GameType::Dynamics::kSequential;
    type.chance_mode = GameType::ChanceMode::kDeterministic;
    type.information = GameType::Information::kPerfectInformation;
    type.utility = GameType::Utility::kGeneralSum;
    type.reward_model = GameType::RewardModel::kTerminal;
    type.min_num_players = type.max_num_players = Rules::kPlayers;
    return type;
  }

  static std::shared_ptr<const Game> Make(const GameParameters& parameters) {
    return std::make_shared<HardGame>(parameters);
  }

  std::unique_ptr<State> NewInitialState() const override {
    return std::make_unique<HardState<Rules>>(shared_from_this());
  }

  int NumDistinctActions() const override { return Rules::kActions; }
  int MaxGameLength() const override { return Rules::kMostMoves; }
  int NumPlayers() const override { return Rules::kPlayers; }
  double MinUtility() const override { return 0; }
  double MaxUtility() const override { return 0; }
};

}  // namespace open_spiel

#endif
