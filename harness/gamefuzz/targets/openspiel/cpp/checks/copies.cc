#include "checks/copies.h"

#include "checks/running.h"
#include "loading.h"

namespace gamefuzz {

using open_spiel::State;

namespace {

// Playing on a copy would draw from the generator that such a game shares with the real state.
bool CanPlayOnCopies() { return !SamplesItsOwnChance(); }

void Apply(State& state, const Step& step) {
  Calling("ApplyAction()");
  if (step.player == open_spiel::kSimultaneousPlayerId) return state.ApplyActions(step.actions);
  state.ApplyAction(step.actions[0]);
}

void Undo(State& state, const Step& step) {
  Calling("UndoAction()");
  state.UndoAction(step.player, step.actions[0]);
}

// A clone to undo moves on. One that is already wrong is the finding of the clone check.
std::unique_ptr<State> FaithfulClone(const State& state, const Snapshot& now) {
  std::unique_ptr<State> clone;
  if (FailureOf([&] { clone = state.Clone(); }) || !clone || Snapshot(*clone) != now)
    throw NotOffered();
  return clone;
}

}  // namespace

std::unique_ptr<State> CheckedClone(const State& state, const Snapshot& now) {
  Calling("Clone()");
  std::unique_ptr<State> clone = state.Clone();
  if (!clone) Breach("Clone() returns no state");
  now.Require(*clone, "in a clone, ");
  return clone;
}

void CheckCloneFollows(State& clone, const Step& step, const Snapshot& after) {
  step.before->Require(clone, "in a clone whose original has moved on, ");
  if (!CanPlayOnCopies()) return;
  const char* const situation = activity.situation = "after the same move on a clone, ";
  Apply(clone, step);
  after.Require(clone, situation);
}

void CheckUndo(const State& state, const Step& step, const Snapshot& after) {
  const std::unique_ptr<State> clone = FaithfulClone(state, after);
  Undo(*clone, step);
  step.before->Require(*clone, "after undoing the last move, ");
  if (!CanPlayOnCopies()) return;
  const char* const situation = activity.situation = "after undoing and redoing the last move, ";
  Apply(*clone, step);
  after.Require(*clone, situation);
}

void CheckUndoOfAll(const State& state, const std::vector<Step>& steps) {
  const std::unique_ptr<State> clone = FaithfulClone(state, Snapshot(state));
  for (auto step = steps.rbegin(); step != steps.rend(); ++step) {
    const char* const situation = activity.situation = "while undoing all the moves, ";
    Undo(*clone, *step);
    if (step->before) step->before->Require(*clone, situation);
  }
}

void CheckSerialisation(const State& state, const open_spiel::Game& game) {
  Calling("SerializeGameAndState()");
  const std::string text = open_spiel::SerializeGameAndState(game, state);
  Calling("DeserializeGameAndState()");
  const auto [loaded_game, loaded_state] = open_spiel::DeserializeGameAndState(text);
  if (!loaded_state) Breach("DeserializeState() returns no state");
  if (loaded_game->ToString() != game.ToString()) {
    Breach(absl::StrCat("after saving and loading, the game differs\nexpected: ", game.ToString(),
                        "\nfound: ", loaded_game->ToString()));
  }
  Snapshot(state).Require(*loaded_state, "after saving and loading, ");
}

}  // namespace gamefuzz
