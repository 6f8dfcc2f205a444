// What OpenSpiel promises about rewards and returns.
#include <cmath>
#include <optional>

#include "checks/promises.h"
#include "checks/running.h"

namespace gamefuzz {

using open_spiel::Game;
using open_spiel::GameType;
using open_spiel::State;

namespace {

// False if either is NaN.
bool IsClose(double one, double other, double size) {
  return one == other || std::abs(one - other) <= Slack(size);
}

void RequireOneEach(const std::vector<double>& values, const State& state) {
  if (std::ssize(values) == state.NumPlayers()) return;
  Breach(absl::StrCat(activity.call, " has ", values.size(), " values for ", state.NumPlayers(),
                      " players"));
}

}  // namespace

bool ConstrainsUtilities(const Game& game) {
  const GameType::Utility utility = game.GetType().utility;
  if (utility == GameType::Utility::kZeroSum || utility == GameType::Utility::kIdentical)
    return true;
  bool has_sum = false;
  FailureOf([&] { has_sum = game.UtilitySum().has_value(); });
  return has_sum;
}

void CheckUtilitySum(const State& terminal, const Game& game) {
  Calling("Returns()");
  const std::vector<double> returns = terminal.Returns();
  const auto shown = [&] { return "\nreturns: " + absl::StrJoin(returns, " "); };
  double sum = 0, size = 0;
  for (const double value : returns) sum += value, size += std::abs(value);
  const GameType::Utility utility = game.GetType().utility;
  if (utility == GameType::Utility::kIdentical) {
    for (const double value : returns) {
      if (IsClose(value, returns[0], value)) continue;
      Breach("the returns differ in a game of identical utilities" + shown());
    }
    return;
  }
  if (utility == GameType::Utility::kZeroSum && !IsClose(sum, 0, size)) {
    Breach(absl::StrCat("the returns of a zero-sum game sum to ", sum, shown()));
  }
  Calling("UtilitySum()");
  const std::optional<double> stated = game.UtilitySum();
  if (stated && !IsClose(sum, *stated, size)) {
    Breach(absl::StrCat("the returns sum to ", sum, ", yet UtilitySum() is ", *stated, shown()));
  }
}

void CheckRewards(const State& state, std::vector<double>& earned) {
  Calling("Returns()");
  const std::vector<double> returns = state.Returns();
  RequireOneEach(returns, state);
  Calling("Rewards()");
  const std::vector<double> rewards = state.Rewards();
  RequireOneEach(rewards, state);
  earned.resize(rewards.size());
  for (size_t player = 0; player < earned.size(); ++player) {
    earned[player] += rewards[player];
    if (IsClose(earned[player], returns[player], returns[player])) continue;
    Breach(absl::StrCat("the rewards of player ", player, " add up to ", earned[player],
                        ", yet the return is ", returns[player]));
  }
}

}  // namespace gamefuzz
