// Plays any OpenSpiel game from the fuzzer's input (Cebeci 2024, algorithm 5.1 and section 5.1.2).
// The white-box driver picks among the legal actions. The black-box one picks any integer.
#include "driver.h"

#include <memory>
#include <vector>

#include "hooks.h"
#include "idle.h"
#include "invariants.h"
#include "loading.h"
#include "mean_field.h"
#include "notation.h"
#include "open_spiel/spiel.h"
#include "published.h"

namespace gamefuzz {
namespace {

using open_spiel::Action;
using open_spiel::State;
using Actions = std::vector<Action>;

constexpr bool kWhiteBox = GAMEFUZZ_WHITE_BOX;
constexpr bool kCostlyExec = GAMEFUZZ_COSTLY_EXEC;
constexpr bool kUncheckedActions = GAMEFUZZ_UNCHECKED_ACTIONS;
// Without checks the hooks leave no code behind, so they cannot change a benchmark's coverage.
constexpr bool kChecks = GAMEFUZZ_CHECKS;

Action Pick(const Actions& legal) {
  if (!kWhiteBox) return gf_pick_raw();
  return legal[gf_pick(0, legal.size() - 1)];
}

bool Picked() {
  const bool picked = gf_picked();
  if (kCostlyExec && !picked) throw OutOfInput();
  return picked;
}

bool IsLegal(Action action, const Actions& legal) {
  if (kWhiteBox) return true;
  for (Action candidate : legal) {
    if (candidate == action) return true;
  }
  return false;
}

// Each of the next three makes one move, and is false if there is none left to make. They ask for
// the legal actions before the attempt, so that a crash in there is put down to the game.

// The game is the judge of each action, so the legal ones serve only to write moves down.
[[maybe_unused]] bool PlayUnchecked(State& state) {
  const Actions legal = kChecks || gf_tracing() ? state.LegalActions() : Actions();
  if constexpr (kChecks) AtState(state, {&legal, 1});
  while (gf_attempt()) {
    Action action;
    if (const char* line = gf_script_line()) {
      if (!ReadMove(state, legal, line, action) && !ReadBareAction(line, action)) continue;
    } else {
      action = gf_pick_raw();
      if (!Picked()) continue;
      if (gf_tracing()) WriteMove(state, legal, action);
    }
    if constexpr (kChecks) BeforeMove(state, {&action, 1});
    if (TryAction(state, action)) {
      if constexpr (kChecks) AfterMove(state, {&action, 1});
      return true;
    }
  }
  return false;
}

bool PlayAlone(State& state) {
  if constexpr (kUncheckedActions) {
    if (GameChecksActions()) return PlayUnchecked(state);
  }
  const Actions legal =
      !kCostlyExec && state.IsChanceNode() ? state.LegalChanceOutcomes() : state.LegalActions();
  if (gf_hunting()) CheckTurn(state, legal);
  if constexpr (kChecks) AtState(state, {&legal, 1});
  while (!legal.empty() && gf_attempt()) {
    Action action;
    if (const char* line = gf_script_line()) {
      if (!gf_verdict(ReadMove(state, legal, line, action))) continue;
    } else {
      action = Pick(legal);
      if (!Picked()) continue;
      if (gf_tracing()) WriteMove(state, legal, action);
      if (!gf_verdict(IsLegal(action, legal))) continue;
    }
    if constexpr (kChecks) BeforeMove(state, {&action, 1});
    state.ApplyAction(action);
    if constexpr (kChecks) AfterMove(state, {&action, 1});
    return true;
  }
  return false;
}

bool PlayTogether(State& state) {
  std::vector<Actions> legal(state.NumPlayers());
  bool anyone_acts = false;
  for (int player = 0; player < state.NumPlayers(); ++player) {
    legal[player] = state.LegalActions(player);
    anyone_acts |= !legal[player].empty();
  }
  if (gf_hunting()) CheckJointTurn(legal);
  if constexpr (kChecks) AtState(state, legal);
  Actions joint(legal.size(), open_spiel::kInvalidAction);
  while (anyone_acts && gf_attempt()) {
    if (const char* line = gf_script_line()) {
      if (!gf_verdict(ReadJointMove(state, legal, line, joint))) continue;
    } else {
      for (size_t player = 0; player < legal.size(); ++player) {
        if (!legal[player].empty()) joint[player] = Pick(legal[player]);
      }
      if (!Picked()) continue;
      if (gf_tracing()) WriteJointMove(state, legal, joint);
      bool all_legal = true;
      for (size_t player = 0; player < legal.size(); ++player) {
        all_legal &= legal[player].empty() || IsLegal(joint[player], legal[player]);
      }
      if (!gf_verdict(all_legal)) continue;
    }
    if constexpr (kChecks) BeforeMove(state, joint);
    ApplyJointMove(state, legal, joint);
    if constexpr (kChecks) AfterMove(state, joint);
    return true;
  }
  return false;
}

void PassMeanField(State& state) {
  if constexpr (kChecks) AtState(state, {});
  SpreadEvenly(state);
  if constexpr (kChecks) AfterUpdate(state);
}

// The input or the script has ended, or the game is stuck.
void Leave(const State& state) {
  if constexpr (kChecks) AtLastState(state);
}

void Play() {
  const std::unique_ptr<State> state = StartGame();
  const bool sampled = SamplesItsOwnChance();
  if constexpr (kChecks) AtStart(*state);
  if (kCostlyExec) PrintToNowhere(*state);
  while (!state->IsTerminal()) {
    const open_spiel::Player player = state->CurrentPlayer();
    if (player == open_spiel::kMeanFieldPlayerId) {
      PassMeanField(*state);
    } else if (player == open_spiel::kSimultaneousPlayerId) {
      if (!PlayTogether(*state)) return Leave(*state);
    } else {
      if (!PlayAlone(*state)) return Leave(*state);
      if (sampled && player == open_spiel::kChancePlayerId) RequireRepeatable(*state);
    }
    if (kCostlyExec) PrintToNowhere(*state);
  }
  if (gf_hunting()) CheckReturns(*state);
  if constexpr (kChecks) AtState(*state, {});
  Leave(*state);
}

}  // namespace
}  // namespace gamefuzz

extern "C" const bool gf_never_picks_raw = gamefuzz::kWhiteBox;

void gf_play() {
  if constexpr (!gamefuzz::kCostlyExec) {
    gamefuzz::Play();
  } else {
    try {
      gamefuzz::Reload();
      gamefuzz::Play();
    } catch (const gamefuzz::OutOfInput&) {
    } catch (const gamefuzz::BadAction&) {
      // The game has refused to print its state.
    }
  }
}
