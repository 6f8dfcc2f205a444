// What all checks share: their names, and how one reports a broken promise.
#ifndef GAMEFUZZ_CHECKING_H_
#define GAMEFUZZ_CHECKING_H_

#include <algorithm>
#include <cmath>
#include <string>

#include "driver.h"

namespace gamefuzz {

struct Check {
  int number;
  const char* name;
};

#include "check_constants.h"  // Written by checks.py.

// Wide enough for a game that computes in single precision.
inline constexpr double kTolerance = 1e-5;

// How far a value of this size may be off.
inline double Slack(double size) { return kTolerance * std::max(1.0, std::abs(size)); }

// Ends the game as a finding. The first line of `what` tells one bug from another, so any text
// that varies with the state goes on later lines.
[[noreturn]] inline void Breach(const Check& check, const std::string& what) {
  gf_check_ran(check.number);
  gf_broken_invariant((std::string(check.name) + ": " + what).c_str());
}

}  // namespace gamefuzz

#endif
