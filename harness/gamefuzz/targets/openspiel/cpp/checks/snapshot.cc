#include "checks/snapshot.h"

#include <algorithm>
#include <string_view>

#include "checks/running.h"
#include "open_spiel/abseil-cpp/absl/strings/str_replace.h"

namespace gamefuzz {
namespace {

using open_spiel::Player;
using open_spiel::State;

// A message shows this much of two answers, on either side of their first difference.
constexpr size_t kShownAround = 100;

template <typename Answer>
std::string ForEachPlayer(const State& state, Answer answer) {
  std::string all;
  for (Player player = 0; player < state.NumPlayers(); ++player) {
    absl::StrAppend(&all, player ? " | " : "", answer(player));
  }
  return all;
}

std::string LegalActionsOf(const State& state) {
  if (state.IsTerminal() || state.IsMeanFieldNode()) return "";
  if (!state.IsSimultaneousNode()) return absl::StrJoin(state.LegalActions(), " ");
  return ForEachPlayer(state,
                       [&](Player who) { return absl::StrJoin(state.LegalActions(who), " "); });
}

std::string ChanceOutcomesOf(const State& state) {
  if (!state.IsChanceNode()) return "";
  return absl::StrJoin(state.ChanceOutcomes(), " ", absl::PairFormatter(":"));
}

// OpenSpiel's own tests ask for returns and views only here.
bool IsDecisionOrEnd(const State& state) {
  return !state.IsChanceNode() && !state.IsMeanFieldNode();
}

std::string ReturnsOf(const State& state) {
  if (!IsDecisionOrEnd(state)) return "";
  // Adding 0 makes -0 print as 0.
  return absl::StrJoin(state.Returns(), " ",
                       [](std::string* all, double value) { absl::StrAppend(all, value + 0.0); });
}

std::string InformationStatesOf(const State& state) {
  if (!IsDecisionOrEnd(state) || !state.GetGame()->GetType().provides_information_state_string)
    return "";
  return ForEachPlayer(state, [&](Player who) { return state.InformationStateString(who); });
}

std::string ObservationsOf(const State& state) {
  if (!IsDecisionOrEnd(state) || !state.GetGame()->GetType().provides_observation_string) return "";
  return ForEachPlayer(state, [&](Player who) { return state.ObservationString(who); });
}

// The safest come first: a state with the wrong player may crash on the later ones.
constexpr struct {
  const char* call;
  std::string (*ask)(const State&);
} kQuestions[] = {
    {"History()", [](const State& state) { return state.HistoryString(); }},
    {"CurrentPlayer()", [](const State& state) { return absl::StrCat(state.CurrentPlayer()); }},
    {"IsTerminal()", [](const State& state) { return absl::StrCat(state.IsTerminal()); }},
    {"ToString()", [](const State& state) { return state.ToString(); }},
    {"MoveNumber()", [](const State& state) { return absl::StrCat(state.MoveNumber()); }},
    {"LegalActions()", LegalActionsOf},
    {"ChanceOutcomes()", ChanceOutcomesOf},
    {"Returns()", ReturnsOf},
    {"InformationStateString()", InformationStatesOf},
    {"ObservationString()", ObservationsOf},
};

std::string Excerpt(std::string_view answer, size_t difference) {
  const size_t start = difference - std::min(difference, kShownAround);
  const size_t end = difference + kShownAround;
  return absl::StrCat(start ? "..." : "",
                      absl::StrReplaceAll(answer.substr(start, end - start), {{"\n", "\\n"}}),
                      end < answer.size() ? "..." : "");
}

}  // namespace

Snapshot::Snapshot(const State& state) : answers_(std::size(kQuestions)) {
  for (size_t index = 0; index < answers_.size(); ++index) {
    FailureOf([&] { answers_[index] = kQuestions[index].ask(state); });
  }
}

void Snapshot::Require(const State& copy, const char* situation) const {
  activity.situation = situation;
  for (size_t index = 0; index < answers_.size(); ++index) {
    if (!answers_[index]) continue;
    Calling(kQuestions[index].call);
    const std::string &expected = *answers_[index], found = kQuestions[index].ask(copy);
    if (found == expected) continue;
    const size_t difference = std::ranges::mismatch(found, expected).in1 - found.begin();
    Breach(absl::StrCat(activity.call, " differs\nexpected: ", Excerpt(expected, difference),
                        "\nfound: ", Excerpt(found, difference)));
  }
  activity.situation = "";
}

}  // namespace gamefuzz
