// Watches an RL driver, whose calls of the runtime the linker sends through here, and plays each
// of its moves in step. rulebook.py reads the names to wrap from this file.
#include <bit>

#include "driver.h"
#include "explore.h"
#include "lockstep.h"
#include "rulebook_side.h"

namespace gamefuzz {
namespace {

RuleBookSide* side;
bool is_new_game, has_moved;
int64_t statement;
std::vector<int64_t> values;

void StartGame() {
  if (!side) side = static_cast<RuleBookSide*>(gf_side());
  is_new_game = true;
}

// Runs once the driver's own game has started or moved.
void CatchUp() {
  if (is_new_game) {
    is_new_game = has_moved = false;
    lockstep::Start(*side);
  }
  if (!has_moved) return;
  has_moved = false;
  lockstep::Settle();
  while (lockstep::IsInStep() && side->IsInMove()) {
    lockstep::Propose(0);
    lockstep::Settle();
  }
}

void Judge(bool is_legal) {
  const size_t move = side->Locate(statement, values, is_legal);
  if (move != kUnknown) return is_legal ? lockstep::Propose(move) : lockstep::Refuse(move);
  if (!is_legal) return;
  gf_warn(
      "a game was not compared to its end, since a precondition, a hook or the mapping changes its "
      "state");
  lockstep::Leave();
}

void Choose(int64_t chosen) {
  statement = chosen;
  values.clear();
}

void Note(auto value) { values.push_back(std::bit_cast<int64_t>(value)); }

}  // namespace

#define WRAP(name, parameters, ...)          \
  extern "C" void __real_##name parameters;  \
  extern "C" void __wrap_##name parameters { \
    const auto real = __real_##name;         \
    __VA_ARGS__;                             \
  }

WRAP(rl_gf_play_, (), {
  StartGame();
  real();
  CatchUp();
})

// Only a search of states has these. It gets no copy, since the other game would stay behind.
#define WRAP_STATE(result, name, parameters, ...)           \
  extern "C" [[gnu::weak]] result __real_##name parameters; \
  extern "C" result __wrap_##name parameters { __VA_ARGS__; }

WRAP_STATE(GfState*, gf_state_copy, (const GfState*), return nullptr)

WRAP_STATE(GfState*, gf_state_new, (), {
  StartGame();
  GfState* state = __real_gf_state_new();
  CatchUp();
  return state;
})

WRAP_STATE(bool, gf_state_move, (GfState * state), {
  const bool is_move = __real_gf_state_move(state);
  CatchUp();
  return is_move;
})

WRAP(rl_gf_attempt__r_bool, (bool* more), {
  CatchUp();
  real(more);
  if (!*more) lockstep::Leave();  // What the checks try from here on is no part of the game.
})

WRAP(rl_gf_verdict__bool_r_bool, (bool* applies, bool* is_legal), {
  if (lockstep::IsInStep()) Judge(*is_legal);
  real(applies, is_legal);
  has_moved = *applies;
})

// clang-format off
WRAP(rl_gf_choose_offered__r_int64_t, (int64_t* v), real(v); Choose(*v))
WRAP(rl_gf_choose_any__int64_t_r_int64_t, (int64_t* v, int64_t* a), real(v, a); Choose(*v))
WRAP(rl_gf_choose_only__int64_t_r_bool, (bool* is, int64_t* v), real(is, v); Choose(*v))
WRAP(rl_gf_pick_int__r_int64_t, (int64_t* v), real(v); Note(*v))
WRAP(rl_gf_pick_float__r_double, (double* v), real(v); Note(*v))
WRAP(rl_gf_pick_character__r_int64_t, (int64_t* v), real(v); Note(*v))
WRAP(rl_gf_pick_length__int64_t_r_int64_t, (int64_t* v, int64_t* a), real(v, a); Note(*v))
WRAP(rl_gf_pick_bounded__int64_t_r_int64_t, (int64_t* v, int64_t* a), real(v, a); Note(*v))
WRAP(rl_gf_pick__int64_t_int64_t_r_int64_t,
     (int64_t* v, int64_t* a, int64_t* b), real(v, a, b); Note(*v))
WRAP(rl_gf_pick_bounded_in__int64_t_int64_t_int64_t_r_int64_t,
     (int64_t* v, int64_t* a, int64_t* b, int64_t* c), real(v, a, b, c); Note(*v))
WRAP(rl_gf_pick_between__int64_t_int64_t_r_int64_t,
     (int64_t* v, int64_t* a, int64_t* b), real(v, a, b); Note(*v))
WRAP(rl_gf_pick_below__int64_t_int64_t_int64_t_r_int64_t,
     (int64_t* v, int64_t* a, int64_t* b, int64_t* c), real(v, a, b, c); Note(*v))
WRAP(rl_gf_pick_at_most__int64_t_int64_t_int64_t_r_int64_t,
     (int64_t* v, int64_t* a, int64_t* b, int64_t* c), real(v, a, b, c); Note(*v))
WRAP(rl_gf_pick_above__int64_t_int64_t_int64_t_r_int64_t,
     (int64_t* v, int64_t* a, int64_t* b, int64_t* c), real(v, a, b, c); Note(*v))
WRAP(rl_gf_pick_at_least__int64_t_int64_t_int64_t_r_int64_t,
     (int64_t* v, int64_t* a, int64_t* b, int64_t* c), real(v, a, b, c); Note(*v))
WRAP(rl_gf_pick_exactly__int64_t_int64_t_int64_t_r_int64_t,
     (int64_t* v, int64_t* a, int64_t* b, int64_t* c), real(v, a, b, c); Note(*v))
WRAP(rl_gf_pick_other_than__int64_t_int64_t_int64_t_r_int64_t,
     (int64_t* v, int64_t* a, int64_t* b, int64_t* c), real(v, a, b, c); Note(*v))
// Each rejected move is to be judged, so each takes an attempt of its own.
WRAP(rl_gf_repick__int64_t_r_bool, (bool* has_another, int64_t*), (void)real; *has_another = false)
// clang-format on

}  // namespace gamefuzz
