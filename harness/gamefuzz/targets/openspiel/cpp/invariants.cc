#include "invariants.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <string>

#include "driver.h"
#include "failures.h"

namespace gamefuzz {
namespace {

// Wide enough for a game that computes in single precision.
constexpr double kTolerance = 1e-5;

[[noreturn]] void Breach(const std::string& message) { gf_broken_invariant(message.c_str()); }

void CheckSorted(open_spiel::Player player, const std::vector<open_spiel::Action>& legal) {
  const auto pair = std::adjacent_find(legal.begin(), legal.end(), std::greater_equal<>());
  if (pair == legal.end()) return;
  Breach(absl::StrCat("the legal actions of player ", player,
                      " are not sorted and distinct: ", pair[0], " comes before ", pair[1]));
}

void CheckProbabilities(const open_spiel::State& state) {
  double sum = 0;
  for (const auto& [outcome, probability] : state.ChanceOutcomes()) {
    if (probability < -kTolerance) {
      Breach(absl::StrCat("chance outcome ", outcome, " has probability ", probability));
    }
    sum += probability;
  }
  // Negated, so that a NaN fails too.
  if (!(std::abs(sum - 1) <= kTolerance)) {
    Breach(absl::StrCat("the chance probabilities sum to ", sum, ", not 1"));
  }
}

double Slack(double bound) { return kTolerance * std::max(1.0, std::abs(bound)); }

}  // namespace

void CheckTurn(const open_spiel::State& state, const std::vector<open_spiel::Action>& legal) {
  if (state.IsChanceNode()) {
    if (legal.empty()) gf_dead_end("the game is not over, yet a chance node has no outcome");
    // OpenSpiel's own tests do not ask chance outcomes to be sorted.
    return CheckProbabilities(state);
  }
  const open_spiel::Player player = state.CurrentPlayer();
  if (legal.empty()) {
    gf_dead_end(
        absl::StrCat("the game is not over, yet player ", player, " has no legal action").c_str());
  }
  CheckSorted(player, legal);
}

void CheckJointTurn(const std::vector<std::vector<open_spiel::Action>>& legal) {
  if (std::all_of(legal.begin(), legal.end(), [](const auto& own) { return own.empty(); })) {
    gf_dead_end("the game is not over, yet no player has a legal action");
  }
  for (size_t player = 0; player < legal.size(); ++player) CheckSorted(player, legal[player]);
}

void CheckReturns(const open_spiel::State& terminal) {
  const std::vector<double> returns = terminal.Returns();
  if (std::ssize(returns) != terminal.NumPlayers()) {
    Breach(absl::StrCat("there are ", returns.size(), " returns for ", terminal.NumPlayers(),
                        " players"));
  }
  double low, high;
  const auto ask_bounds = [&] {
    low = terminal.GetGame()->MinUtility();
    high = terminal.GetGame()->MaxUtility();
  };
  if (FailureOf(ask_bounds)) return;  // A game may decline to state its bounds.
  for (size_t player = 0; player < returns.size(); ++player) {
    if (returns[player] >= low - Slack(low) && returns[player] <= high + Slack(high)) continue;
    Breach(absl::StrCat("the return of player ", player, " is ", returns[player],
                        ", outside the utility bounds ", low, " to ", high));
  }
}

}  // namespace gamefuzz
