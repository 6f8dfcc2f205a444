// Runs a check, so that a failure of the game's own code inside it is put down to that check.
#ifndef GAMEFUZZ_CHECKS_RUNNING_H_
#define GAMEFUZZ_CHECKS_RUNNING_H_

#include <string>

#include "checking.h"
#include "failures.h"
#include "gamefuzz.h"

namespace gamefuzz {

// Thrown by a check that does not apply to this game or state. It then does not count as run.
struct NotOffered {};

// What the running check is doing, in the words of its message.
struct Activity {
  const Check* check = nullptr;
  bool is_optional = false;
  const char* situation = "";  // Such as "after UndoAction, ".
  const char* call = "";       // The function of the game that is being called.
};
extern Activity activity;

void BlameActivity(const std::string& message, bool may_throw);

// Notes which function of the game is called next.
inline void Calling(const char* call) { activity.call = call; }

// Breaks the running check's promise.
[[noreturn]] inline void Breach(const std::string& what) {
  Breach(*activity.check, activity.situation + what);
}

inline bool IsOn(const Check& check) { return gf_check_enabled(check.number); }

// A game may answer the calls of an optional check with "not implemented".
enum class Feature { kPromised, kOptional };

template <typename Body>
void Run(const Check& check, Body body, Feature feature = Feature::kPromised) {
  if (!IsOn(check)) return;
  activity = {.check = &check, .is_optional = feature == Feature::kOptional};
  intercept_failure = BlameActivity;
  try {
    body();
    gf_check_ran(check.number);
  } catch (const NotOffered&) {
  } catch (const BadAction&) {
    // A benchmark game has refused the call in the way that gamefuzz.h offers.
  }
  intercept_failure = nullptr;
}

}  // namespace gamefuzz

#endif
