// Keeps the other game in step with the one that a driver plays, and ends the process with a
// divergence at the first difference. The driver's framework calls these as the game goes on.
#ifndef GAMEFUZZ_LOCKSTEP_H_
#define GAMEFUZZ_LOCKSTEP_H_

#include <memory>
#include <vector>

#include "side.h"

namespace gamefuzz::lockstep {

// Starts both sides, and compares their first states.
void Start(Side& game);

// Says that the game is about to play this move of its first turn.
void Propose(size_t move);

// Plays the proposed move, if there is one, on both sides, and compares the states after it.
// So when both games fail on a move, the failure is the driver's game's.
void Settle();

// Says that the game has refused this move, which its sample did not hold.
void Refuse(size_t move);

// Whether the games are being compared. Leave stops that until the next game starts.
bool IsInStep();
void Leave();

// The comparison between two moves, without the driver's side.
struct Moment {
  std::unique_ptr<Side> other;  // Null if that side cannot fork.
  std::vector<size_t> partners;
  uint64_t history;
  bool is_in_step, is_first_step;

  Moment Copy() const { return {other->Fork(), partners, history, is_in_step, is_first_step}; }
};

Moment Save();

// Goes on from a moment, at which the driver's side must be again.
void Resume(Moment moment);

}  // namespace gamefuzz::lockstep

#endif
