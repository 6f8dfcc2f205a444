// The parts of the driver that only the thesis's published programs have. Each is a switch.
#ifndef GAMEFUZZ_PUBLISHED_H_
#define GAMEFUZZ_PUBLISHED_H_

#include <ostream>
#include <string_view>

#include "driver.h"
#include "gamefuzz.h"
#include "open_spiel/abseil-cpp/absl/strings/numbers.h"
#include "open_spiel/abseil-cpp/absl/strings/strip.h"
#include "open_spiel/spiel.h"

extern "C" __attribute__((weak)) const bool gf_game_checks_actions;

namespace gamefuzz {

// `costly_exec`: an input that runs out ends by this exception.
struct OutOfInput {};

// `costly_exec`: the state is written to a stream that leads nowhere.
inline void PrintToNowhere(const open_spiel::State& state) {
  std::ostream(nullptr) << state.ToString() << std::endl;
}

// `unchecked_actions`: any other game might corrupt memory, which would be a false finding.
inline bool GameChecksActions() { return &gf_game_checks_actions != nullptr; }

// Reads a move that is written as a bare `[number]`, because it is none of the legal actions.
inline bool ReadBareAction(std::string_view line, open_spiel::Action& action) {
  absl::ConsumePrefix(&line, "chance: ");
  return absl::ConsumePrefix(&line, "[") && absl::ConsumeSuffix(&line, "]") &&
         absl::SimpleAtoi(line, &action);
}

// Gives the game any action. False if it refuses, which makes the attempt an illegal pick.
inline bool TryAction(open_spiel::State& state, open_spiel::Action action) {
  // State::ApplyAction fails a check on this one.
  if (!gf_verdict(action != open_spiel::kInvalidAction)) return false;
  try {
    state.ApplyAction(action);
    return true;
  } catch (const BadAction&) {
    gf_take_back();
    return false;
  }
}

}  // namespace gamefuzz

#endif
