// An OpenSpiel game as a side. The other game plays a state of its own. The driver's game is only
// watched, through the functions at the end.
#include <memory>

#include "driver.h"
#include "failures.h"
#include "follower.h"
#include "idle.h"
#include "loading.h"
#include "lockstep.h"
#include "mean_field.h"
#include "open_spiel/abseil-cpp/absl/strings/ascii.h"

extern "C" const bool gf_across_frameworks;

namespace gamefuzz {
namespace {

using open_spiel::Action;
using open_spiel::State;

bool IsMeanField(const State& state) {
  return !state.IsTerminal() && state.CurrentPlayer() == open_spiel::kMeanFieldPlayerId;
}

class Watched : public Side {
 public:
  void Watch(const State& state) { state_ = &state; }
  const std::vector<Turn>& turns() const { return turns_; }
  const std::vector<Turn>* Listed() const override { return &turns_; }

  void Start() override {
    is_in_move_ = false;
    if (gf_across_frameworks && SamplesItsOwnChance()) {
      gf_refuse("the OpenSpiel game draws its chance in secret, so no RL game can follow it");
    }
  }

  bool IsOver() override { return state_->IsTerminal(); }

  std::optional<int64_t> Players() override {
    returns_ = state_->Returns();
    return returns_.size();
  }

  std::optional<double> Return(int64_t player) override { return returns_[player]; }

  const std::vector<Turn>& List(std::optional<uint64_t>) override {
    if (is_in_move_) return turns_;
    turns_.resize(1);
    Turn& turn = turns_[0];
    turn.player = state_->CurrentPlayer();
    turn.actions.clear();
    turn.chances.clear();
    if (turn.player == open_spiel::kChancePlayerId) {
      for (const auto& [action, chance] : state_->ChanceOutcomes()) {
        turn.actions.push_back(action);
        turn.chances.push_back(chance);
      }
    } else if (turn.player == open_spiel::kSimultaneousPlayerId) {
      ListJointMove();
    } else {
      turn.actions = state_->LegalActions();
    }
    for (Turn& each : turns_) each.legal.assign(each.actions.size(), true);
    return turns_;
  }

  std::string Text(size_t turn, size_t move, Spelling spelling) override {
    const Action action = turns_[turn].actions[move];
    if (spelling == Spelling::kAlias) return absl::StrCat("[", action, "]");
    std::string name;
    FailureOf([&] { name = state_->ActionToString(*turns_[turn].player, action); });
    absl::RemoveExtraAsciiWhitespace(&name);
    std::ranges::replace_if(name, absl::ascii_isspace, ' ');
    if (spelling == Spelling::kName) return name;
    const std::string whose =
        state_->IsSimultaneousNode() ? absl::StrCat(" by player ", *turns_[turn].player) : "";
    return absl::StrCat("`", name, name.empty() ? "[" : " [", action, "]`", whose);
  }

  void Play(size_t) override {
    is_in_move_ = turns_.size() > 1;
    if (is_in_move_) turns_.erase(turns_.begin());
  }

 protected:
  std::vector<std::vector<Action>> by_player_;  // The legal actions at a simultaneous node.
  bool is_in_move_ = false;

 private:
  void ListJointMove() {
    turns_.clear();
    by_player_.resize(state_->NumPlayers());
    for (int player = 0; player < state_->NumPlayers(); ++player) {
      by_player_[player] = state_->LegalActions(player);
      if (by_player_[player].empty()) continue;
      turns_.emplace_back().player = player;
      turns_.back().actions = by_player_[player];
    }
    if (turns_.empty()) turns_.emplace_back();
  }

  const State* state_ = nullptr;
  std::vector<Turn> turns_;
  std::vector<double> returns_;
};

class Played : public Watched {
 public:
  Played() { gf_prepare(); }
  Played(const Watched& watched, std::unique_ptr<State> state)
      : Watched(watched), state_(std::move(state)) {
    Watch(*state_);
  }

  std::unique_ptr<Side> Fork() const override {
    std::unique_ptr<State> clone;
    if (!RemembersInputs()) FailureOf([&] { clone = state_->Clone(); });
    return clone ? std::make_unique<Played>(*this, std::move(clone)) : nullptr;
  }

  void Start() override {
    state_.reset();
    state_ = StartGame();
    Watch(*state_);
    Watched::Start();
    PassMeanField();
  }

  void Play(size_t move) override {
    const int64_t player = *turns()[0].player;
    const Action action = turns()[0].actions[move];
    Watched::Play(move);
    if (state_->IsSimultaneousNode()) {
      joint_.resize(by_player_.size());
      joint_[player] = action;
      if (!is_in_move_) ApplyJointMove(*state_, by_player_, joint_);
    } else {
      state_->ApplyAction(action);
    }
    PassMeanField();
  }

 private:
  void PassMeanField() {
    while (IsMeanField(*state_)) SpreadEvenly(*state_);
  }

  std::unique_ptr<State> state_;
  std::vector<Action> joint_;
};

Watched& watched = *new Watched;

class BothSides : public Following {
 public:
  BothSides(const Watched& game, lockstep::Moment moment)
      : game_(game), moment_(std::move(moment)) {}

  static std::unique_ptr<Following> Of(const Watched& game, lockstep::Moment moment) {
    return moment.other ? std::make_unique<BothSides>(game, std::move(moment)) : nullptr;
  }

  std::unique_ptr<Following> Copy() const override { return Of(game_, moment_.Copy()); }

  void Resume(const State& state) override {
    watched = std::move(game_);
    watched.Watch(state);
    lockstep::Resume(std::move(moment_));
  }

 private:
  Watched game_;
  lockstep::Moment moment_;
};

}  // namespace

std::unique_ptr<Following> SaveFollowing() { return BothSides::Of(watched, lockstep::Save()); }

void FollowState(const State& state, bool first) {
  static bool is_new_game;
  is_new_game |= first;
  if (IsMeanField(state)) return;
  watched.Watch(state);
  if (std::exchange(is_new_game, false)) return lockstep::Start(watched);
  lockstep::Settle();
}

void FollowMove(const std::vector<Action>& actions) {
  for (size_t left = watched.turns().size(); left && lockstep::IsInStep(); --left) {
    const Turn& turn = watched.turns()[0];
    const auto found =
        std::ranges::find(turn.actions, actions[actions.size() > 1 ? *turn.player : 0]);
    // A game whose LegalChanceOutcomes and ChanceOutcomes disagree has a check of its own.
    if (found == turn.actions.end()) return lockstep::Leave();
    lockstep::Propose(found - turn.actions.begin());
    if (left > 1) lockstep::Settle();
  }
}

}  // namespace gamefuzz

gamefuzz::Side* gf_side() { return new gamefuzz::Played; }
