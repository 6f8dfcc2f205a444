// The white-box driver cut into the steps of explore.h, so that a search can play on from copies.
//
// A step ends by listing the next legal actions and checking the new state. So a state's edges and
// failures show with the move that led to it, even if the search never plays on from there.
#include <algorithm>
#include <memory>
#include <vector>

#include "driver.h"
#include "explore.h"
#include "explore/copying.h"
#include "explore/reading.h"
#include "failures.h"
#include "follower.h"
#include "hooks.h"
#include "idle.h"
#include "invariants.h"
#include "loading.h"
#include "mean_field.h"

struct GfState {
  std::unique_ptr<open_spiel::State> game;
  // Who is to move, which is kTerminalPlayerId once the game is over.
  open_spiel::Player mover = open_spiel::kInvalidPlayer;
  // One list, one for each player at a simultaneous node, or none once the game is over.
  std::vector<std::vector<open_spiel::Action>> legal = {};

  // What the checks and the follower know of the game. They hold it while the state is in play.
  gamefuzz::Progress progress = {};
  std::unique_ptr<gamefuzz::Following> following = {};
  size_t bytes = 0;
};

namespace gamefuzz {
namespace {

using open_spiel::Action;
using open_spiel::Player;
using open_spiel::State;

constexpr bool kChecks = GAMEFUZZ_CHECKS;

const GfState* in_play;

void ListActions(GfState& state) {
  const State& game = *state.game;
  if (game.IsTerminal()) {
    state.mover = open_spiel::kTerminalPlayerId;
    return state.legal.clear();
  }
  state.mover = game.CurrentPlayer();
  if (state.mover == open_spiel::kMeanFieldPlayerId) return;
  if (state.mover != open_spiel::kSimultaneousPlayerId) {
    state.legal.resize(1);
    state.legal[0] = game.IsChanceNode() ? game.LegalChanceOutcomes() : game.LegalActions();
    return;
  }
  state.legal.resize(game.NumPlayers());
  for (Player player = 0; player < game.NumPlayers(); ++player) {
    state.legal[player] = game.LegalActions(player);
  }
}

// Passes any mean-field nodes, which have nothing to pick, and checks the state after them.
void Arrive(GfState& state) {
  State& game = *state.game;
  for (ListActions(state); state.mover == open_spiel::kMeanFieldPlayerId; ListActions(state)) {
    if constexpr (kChecks) AtState(game, {});
    SpreadEvenly(game);
    if constexpr (kChecks) AfterUpdate(game);
  }
  if (gf_hunting()) {
    if (state.legal.empty()) {
      CheckReturns(game);
    } else if (state.mover == open_spiel::kSimultaneousPlayerId) {
      CheckJointTurn(state.legal);
    } else {
      CheckTurn(game, state.legal[0]);
    }
  }
  if constexpr (kChecks) AtState(game, state.legal);
}

// Picks an action for each player who has one. False if the input has ended.
bool PickMove(const GfState& state, std::vector<Action>& move) {
  const bool is_joint = state.mover == open_spiel::kSimultaneousPlayerId;
  move.assign(state.legal.size(), open_spiel::kInvalidAction);
  while (gf_attempt()) {
    for (size_t index = 0; index < move.size(); ++index) {
      const std::vector<Action>& legal = state.legal[index];
      if (legal.empty()) continue;
      move[index] =
          legal[gf_pick_action(legal.data(), legal.size(), is_joint ? index : state.mover)];
    }
    if (gf_picked()) return gf_verdict(true);
  }
  return false;
}

}  // namespace
}  // namespace gamefuzz

using namespace gamefuzz;

GfState* gf_state_new() {
  auto* state = new GfState{StartGame()};
  in_play = state;
  if constexpr (kChecks) AtCopiedStart(*state->game);
  Arrive(*state);
  return state;
}

GfState* gf_state_copy(const GfState* state) {
  const size_t before = AllocatedBytes();
  std::unique_ptr<GfState> copy;
  const bool is_copied = TryCopying([&] {
    copy.reset(new GfState{state->game->Clone(), state->mover, state->legal, state->progress});
    if constexpr (kChecks) {
      if (state == in_play) copy->progress = ProgressSoFar();
    }
    if (SaveFollowing) {
      copy->following = state == in_play ? SaveFollowing() : state->following->Copy();
    }
    return copy->game && (copy->following || !SaveFollowing);
  });
  if (!is_copied) return nullptr;
  copy->bytes = AllocatedBytes() - before;
  return copy.release();
}

void gf_state_resume(GfState* state, int64_t) {
  ForgetIdleAction();
  ResetFailures();
  in_play = state;
  if constexpr (kChecks) AtResume(*state->game, std::move(state->progress));
  if (state->following) state->following->Resume(*state->game);
  // A game may corrupt memory if it is given an action that it does not offer, so a clone is asked
  // for its own.
  const auto promised = std::move(state->legal);
  ListActions(*state);
  if (state->legal != promised) StopCopying();
}

bool gf_state_is_over(const GfState* state) { return state->legal.empty(); }

bool gf_state_move(GfState* state) {
  static std::vector<Action> move;
  const auto is_idle = [](const std::vector<Action>& legal) { return legal.empty(); };
  if (std::ranges::all_of(state->legal, is_idle) || !PickMove(*state, move)) return false;
  State& game = *state->game;
  if constexpr (kChecks) BeforeMove(game, move);
  if (state->mover == open_spiel::kSimultaneousPlayerId) {
    ApplyJointMove(game, state->legal, move);
  } else {
    game.ApplyAction(move[0]);
  }
  if constexpr (kChecks) AfterMove(game, move);
  if (state->mover == open_spiel::kChancePlayerId && SamplesItsOwnChance()) RequireRepeatable(game);
  Arrive(*state);
  return true;
}

void gf_state_leave([[maybe_unused]] GfState* state) {
  if constexpr (kChecks) AtLastState(*state->game);
}

void gf_state_free(GfState* state) {
  if (state == in_play) in_play = nullptr;
  delete state;
}

size_t gf_state_size(const GfState* state) { return state->bytes; }

size_t gf_state_read(const GfState* state, int64_t* values) {
  return ReadState(*state->game, state->mover, state->legal, {values, GF_MOST_SLOTS});
}
