// What OpenSpiel promises about who acts, and about the actions on offer.
#include <algorithm>
#include <map>
#include <string>

#include "checks/promises.h"
#include "checks/running.h"

namespace gamefuzz {

using open_spiel::Action;
using open_spiel::Game;
using open_spiel::GameType;
using open_spiel::Player;
using open_spiel::State;

namespace {

std::vector<Action> Sorted(std::vector<Action> actions) {
  std::ranges::sort(actions);
  return actions;
}

void RequireOutcomes(const char* call, const std::vector<Action>& listed,
                     const std::vector<Action>& outcomes) {
  if (Sorted(listed) == outcomes) return;
  Breach(absl::StrCat(call, " differs from ChanceOutcomes()\nlisted: ", absl::StrJoin(listed, " "),
                      "\noutcomes: ", absl::StrJoin(outcomes, " ")));
}

}  // namespace

void CheckCurrentPlayer(const State& state, const Game& game, bool is_over) {
  Calling("CurrentPlayer()");
  const Player player = state.CurrentPlayer();
  if (is_over) {
    if (player == open_spiel::kTerminalPlayerId) return;
    Breach(absl::StrCat("the game is over, yet CurrentPlayer() is ", player));
  }
  const GameType::Dynamics dynamics = game.GetType().dynamics;
  const bool is_valid =
      (player >= 0 && player < state.NumPlayers()) || player == open_spiel::kChancePlayerId ||
      (player == open_spiel::kSimultaneousPlayerId &&
       dynamics == GameType::Dynamics::kSimultaneous) ||
      (player == open_spiel::kMeanFieldPlayerId && dynamics == GameType::Dynamics::kMeanField);
  if (is_valid) return;
  Breach(absl::StrCat("CurrentPlayer() is ", player, ", which is not a player of this game"));
}

void CheckOthersCannotAct(const State& state, const Game& game) {
  if (state.IsTerminal()) {
    Calling("LegalActions()");
    if (!state.LegalActions().empty()) Breach("the game is over, yet LegalActions() is not empty");
  } else if (!state.IsPlayerNode() ||
             game.GetType().dynamics == GameType::Dynamics::kSimultaneous) {
    return;  // OpenSpiel's own tests leave these out.
  }
  Calling("LegalActions(player)");
  for (Player player = 0; player < state.NumPlayers(); ++player) {
    if (player == state.CurrentPlayer() || state.LegalActions(player).empty()) continue;
    Breach(
        absl::StrCat("LegalActions(", player, ") is not empty when it is not that player's turn"));
  }
}

void CheckActionRange(const State& state, const Game& game, Choices choices) {
  const bool is_chance = state.IsChanceNode();
  Calling(is_chance ? "MaxChanceOutcomes()" : "NumDistinctActions()");
  const int end = is_chance ? game.MaxChanceOutcomes() : state.NumDistinctActions();
  for (const std::vector<Action>& legal : choices) {
    for (const Action action : legal) {
      if (action >= 0 && action < end) continue;
      Breach(absl::StrCat("action ", action, " is legal, yet ", activity.call, " is ", end));
    }
  }
}

void CheckChanceOutcomes(const State& state) {
  Calling("ChanceOutcomes()");
  std::vector<Action> outcomes;
  for (const auto& [outcome, probability] : state.ChanceOutcomes()) outcomes.push_back(outcome);
  std::ranges::sort(outcomes);
  if (const auto twice = std::ranges::adjacent_find(outcomes); twice != outcomes.end()) {
    Breach(absl::StrCat("ChanceOutcomes() lists ", *twice, " twice"));
  }
  Calling("LegalActions()");
  RequireOutcomes(activity.call, state.LegalActions(), outcomes);
  Calling("LegalActions(kChancePlayerId)");
  RequireOutcomes(activity.call, state.LegalActions(open_spiel::kChancePlayerId), outcomes);
  Calling("LegalChanceOutcomes()");
  RequireOutcomes(activity.call, state.LegalChanceOutcomes(), outcomes);
}

void CheckActionStrings(const State& state, Choices choices) {
  const bool is_joint = state.IsSimultaneousNode();
  for (size_t index = 0; index < choices.size(); ++index) {
    const Player player = is_joint ? index : state.CurrentPlayer();
    std::map<std::string, Action> named;
    Calling("ActionToString()");
    for (const Action action : choices[index]) {
      const auto& [name, first] =
          *named.emplace(state.ActionToString(player, action), action).first;
      // Outcomes that mean the same, such as cards of one rank, may well be called the same.
      if (first == action || state.IsChanceNode()) continue;
      Breach(absl::StrCat("actions ", first, " and ", action, " have the same string\n", name));
    }
    // The default StringToAction searches the joint actions at a simultaneous node. Elsewhere it
    // names every action again, so one is enough; which one changes with the state.
    if (is_joint || named.empty()) continue;
    const auto& [name, action] =
        *std::next(named.begin(), state.FullHistory().size() % named.size());
    Calling("StringToAction()");
    const Action read = state.StringToAction(player, name);
    if (read == action) continue;
    Breach(absl::StrCat("StringToAction() reads the string of action ", action, " as ", read, "\n",
                        name));
  }
}

}  // namespace gamefuzz
