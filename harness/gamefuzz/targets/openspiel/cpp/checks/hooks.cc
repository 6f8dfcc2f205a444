// Decides which checks run at each moment of a game.
//
// A cheap check always runs. A costly one runs when gf_sampled says so, which the input alone
// decides, and which is always when moves are replayed. So a replay runs all that the fuzzer ran.
#include "hooks.h"

#include <algorithm>
#include <bit>

#include "checks/copies.h"
#include "checks/promises.h"
#include "checks/running.h"
#include "follower.h"
#include "loading.h"

namespace gamefuzz {

using open_spiel::Player;
using open_spiel::State;

namespace {

// One in this many states, moves or games is checked. benchmarks/openspiel_checks.py has the cost.
constexpr int kStatesPerLook = 64;
constexpr int kStatesPerNaming = 256;
constexpr int kStatesPerRebuild = 512;
constexpr int kMovesPerCopy = 256;
constexpr int kGamesPerRewardSum = 8;
constexpr int kGamesPerUndoOfAll = 128;
constexpr int kGamesPerRebuild = 128;

// Work that grows with the length of a game is done this often each time that the length doubles.
constexpr unsigned kMilestonesPerDoubling = 8;

struct Playthrough : Progress {
  const open_spiel::Game* game = nullptr;
  Player mover = open_spiel::kInvalidPlayer;
  size_t history_before = 0;

  // The last move, if it is sampled, and a clone from before it.
  std::optional<Step> step;
  std::unique_ptr<State> clone;

  // The moves since the last one that cannot be undone.
  bool undoes_all = false;
  std::vector<Step> steps;
  Step next;
};

// Never destroyed: the clone may need statics of other files, which go in an unknown order.
Playthrough& play = *new Playthrough;

bool IsMilestone() {
  return play.moves % std::max(1u, std::bit_floor(play.moves) / kMilestonesPerDoubling) == 0;
}

void Count(const Check& check, Tally& tally, int (open_spiel::Game::*ask)() const, const char* call,
           const char* what) {
  const auto body = [&] {
    Calling(call);
    if (++tally.count > tally.limit) tally.limit = (play.game->*ask)();
    if (tally.count <= tally.limit) return;
    Breach(absl::StrCat("the game has had ", tally.count, " ", what, ", yet ", call, " is ",
                        tally.limit));
  };
  Run(check, body, Feature::kOptional);
}

void CheckHistory(const State& state, Move move) {
  const auto& history = state.FullHistory();
  const auto action_of = &State::PlayerAction::action;
  if (history.size() == play.history_before + move.size() &&
      std::ranges::equal(std::span(history).last(move.size()), move, {}, action_of)) {
    return;
  }
  Breach(absl::StrCat("History() has not grown by the last move\nmove: ", absl::StrJoin(move, ", "),
                      "\nhistory: ", state.HistoryString()));
}

// The state's own checks come first, so that a fault in it is not blamed on a copy of it.
void CheckLastStep(const State& state) {
  const Snapshot after(state);
  if (play.clone) Run(kClone, [&] { CheckCloneFollows(*play.clone, *play.step, after); });
  if (play.step->player != open_spiel::kSimultaneousPlayerId) {
    Run(kUndo, [&] { CheckUndo(state, *play.step, after); }, Feature::kOptional);
  }
  play.step.reset();
  play.clone.reset();
}

void LookAt(const State& state) {
  const open_spiel::Game& game = *play.game;
  Run(kTurns, [&] { CheckOthersCannotAct(state, game); });
  if (state.IsChanceNode()) Run(kChanceOutcomes, [&] { CheckChanceOutcomes(state); });
  Run(kStateString, [&] { Calling("ToString()"), state.ToString(); });
  if (game.GetType().provides_observation()) {
    Run(kObservation, [&] { CheckObservations(state, game); });
  }
  if (game.GetType().provides_information_state()) {
    Run(kInformationState, [&] { CheckInformationStates(state, game); });
  }
}

void Rebuild(const State& state) {
  const open_spiel::GameType& type = play.game->GetType();
  Run(kSerialise, [&] { CheckSerialisation(state, *play.game); }, Feature::kOptional);
  // With perfect information, resampling is only cloning.
  if (type.information == open_spiel::GameType::Information::kImperfectInformation &&
      type.provides_information_state_string && state.IsPlayerNode() && !SamplesItsOwnChance()) {
    Run(kResample, [&] { CheckResampling(state); }, Feature::kOptional);
  }
}

}  // namespace

void AtStart(const State& state) {
  play = {};
  play.game = state.GetGame().get();
  play.sums_rewards = gf_sampled(kGamesPerRewardSum);
  play.undoes_all = gf_sampled(kGamesPerUndoOfAll) && IsOn(kUndo);
  if (FollowState) FollowState(state, /*first=*/true);
}

void AtCopiedStart(const State& state) {
  AtStart(state);
  // Any number of games may descend from this one, and a sum cannot begin halfway.
  play.sums_rewards = true;
}

const Progress& ProgressSoFar() { return play; }

void AtResume(const State& state, Progress progress) {
  play = {};
  static_cast<Progress&>(play) = std::move(progress);
  play.game = state.GetGame().get();
  play.undoes_all = gf_sampled(kGamesPerUndoOfAll) && IsOn(kUndo);
}

void AtState(const State& state, Choices choices) {
  const open_spiel::Game& game = *play.game;
  const bool is_over = choices.empty() && state.IsTerminal();
  Run(kTurns, [&] { CheckCurrentPlayer(state, game, is_over); });
  if (!choices.empty()) Run(kActionRange, [&] { CheckActionRange(state, game, choices); });
  if (is_over && IsOn(kUtilitySum) && ConstrainsUtilities(game)) {
    Run(kUtilitySum, [&] { CheckUtilitySum(state, game); }, Feature::kOptional);
  }
  // As in OpenSpiel's own tests, a reward is collected where a player acts, and at the end.
  if (play.sums_rewards && (is_over || !(state.IsChanceNode() || state.IsMeanFieldNode()))) {
    Run(kRewards, [&] { CheckRewards(state, play.earned); });
  }
  // A game has one final state, so that gets the chances of all the states before it.
  if (gf_sampled(is_over ? kStatesPerLook / (play.moves + 1) + 1 : kStatesPerLook)) LookAt(state);
  if (!choices.empty() && gf_sampled(kStatesPerNaming)) {
    Run(kActionString, [&] { CheckActionStrings(state, choices); }, Feature::kOptional);
  }
  if (play.step) CheckLastStep(state);
  if (IsMilestone() && gf_sampled(kStatesPerRebuild)) Rebuild(state);
}

void BeforeMove(const State& state, Move move) {
  if (FollowMove) FollowMove({move.begin(), move.end()});
  play.mover = state.CurrentPlayer();
  play.history_before = state.FullHistory().size();
  play.step.reset();  // The game may have refused a move in this state.
  if (gf_sampled(kMovesPerCopy) && (IsOn(kClone) || IsOn(kUndo))) {
    play.step = {play.mover, {}, Snapshot(state)};
    Run(kClone, [&] { play.clone = CheckedClone(state, *play.step->before); }, Feature::kOptional);
  }
  if (play.undoes_all) {
    play.next = {play.mover, {move.begin(), move.end()}, std::nullopt};
    if (IsMilestone()) play.next.before.emplace(state);
  }
}

void AfterMove(const State& state, Move move) {
  if (FollowState) FollowState(state, /*first=*/false);
  ++play.moves;
  if (play.step) play.step->actions.assign(move.begin(), move.end());
  if (play.undoes_all) play.steps.push_back(std::move(play.next));
  if (play.mover == open_spiel::kSimultaneousPlayerId) play.steps.clear();
  if (play.mover == open_spiel::kChancePlayerId) {
    Count(kChanceLength, play.chance_nodes, &open_spiel::Game::MaxChanceNodesInHistory,
          "MaxChanceNodesInHistory()", "chance nodes");
  } else {
    Count(kLength, play.decisions, &open_spiel::Game::MaxGameLength, "MaxGameLength()",
          "decisions");
  }
  Run(kHistory, [&] { CheckHistory(state, move); });
}

void AfterUpdate(const State& state) {
  if (FollowState) FollowState(state, /*first=*/false);
  play.steps.clear();
}

void AtLastState(const State& state) {
  if (gf_wants_state()) FailureOf([&] { gf_show_state(state.ToString().c_str()); });
  if (gf_sampled(kGamesPerRebuild)) Rebuild(state);
  if (play.steps.size() > 1)
    Run(kUndo, [&] { CheckUndoOfAll(state, play.steps); }, Feature::kOptional);
}

}  // namespace gamefuzz
