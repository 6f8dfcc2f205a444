#include "invariants.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <string>

#include "checking.h"
#include "driver.h"
#include "failures.h"

namespace gamefuzz {
namespace {

// Whether the check is on. If so, it is noted as run.
bool Runs(const Check& check) {
  if (!gf_check_enabled(check.number)) return false;
  gf_check_ran(check.number);
  return true;
}

void CheckSorted(open_spiel::Player player, const std::vector<open_spiel::Action>& legal) {
  if (!Runs(kLegalOrder)) return;
  const auto pair = std::adjacent_find(legal.begin(), legal.end(), std::greater_equal<>());
  if (pair == legal.end()) return;
  Breach(kLegalOrder,
         absl::StrCat("the legal actions of player ", player,
                      " are not sorted and distinct: ", pair[0], " comes before ", pair[1]));
}

void CheckProbabilities(const open_spiel::State& state) {
  if (!Runs(kProbabilities)) return;
  double sum = 0;
  for (const auto& [outcome, probability] : state.ChanceOutcomes()) {
    if (probability < -kTolerance) {
      Breach(kProbabilities,
             absl::StrCat("chance outcome ", outcome, " has probability ", probability));
    }
    sum += probability;
  }
  // Negated, so that a NaN fails too.
  if (!(std::abs(sum - 1) <= kTolerance)) {
    Breach(kProbabilities, absl::StrCat("the chance probabilities sum to ", sum, ", not 1"));
  }
}

}  // namespace

void CheckTurn(const open_spiel::State& state, const std::vector<open_spiel::Action>& legal) {
  const bool is_dead_end = Runs(kDeadEnd) && legal.empty();
  if (state.IsChanceNode()) {
    if (is_dead_end) gf_dead_end("the game is not over, yet a chance node has no outcome");
    // OpenSpiel's own tests do not ask chance outcomes to be sorted.
    if (!legal.empty()) CheckProbabilities(state);
    return;
  }
  const open_spiel::Player player = state.CurrentPlayer();
  if (is_dead_end) {
    gf_dead_end(
        absl::StrCat("the game is not over, yet player ", player, " has no legal action").c_str());
  }
  CheckSorted(player, legal);
}

void CheckJointTurn(const std::vector<std::vector<open_spiel::Action>>& legal) {
  if (Runs(kDeadEnd) && std::ranges::all_of(legal, [](const auto& own) { return own.empty(); })) {
    gf_dead_end("the game is not over, yet no player has a legal action");
  }
  for (size_t player = 0; player < legal.size(); ++player) CheckSorted(player, legal[player]);
}

void CheckReturns(const open_spiel::State& terminal) {
  if (!Runs(kReturns)) return;
  const std::vector<double> returns = terminal.Returns();
  if (std::ssize(returns) != terminal.NumPlayers()) {
    Breach(kReturns, absl::StrCat("there are ", returns.size(), " returns for ",
                                  terminal.NumPlayers(), " players"));
  }
  double low, high;
  const auto ask_bounds = [&] {
    low = terminal.GetGame()->MinUtility();
    high = terminal.GetGame()->MaxUtility();
  };
  if (FailureOf(ask_bounds)) return;  // A game may decline to state its bounds.
  for (size_t player = 0; player < returns.size(); ++player) {
    if (returns[player] >= low - Slack(low) && returns[player] <= high + Slack(high)) continue;
    Breach(kReturns, absl::StrCat("the return of player ", player, " is ", returns[player],
                                  ", outside the utility bounds ", low, " to ", high));
  }
}

}  // namespace gamefuzz
