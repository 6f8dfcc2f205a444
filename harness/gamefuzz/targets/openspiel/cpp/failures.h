// Routes every way in which C++ game code gives up to the runtime, with its message.
#ifndef GAMEFUZZ_FAILURES_H_
#define GAMEFUZZ_FAILURES_H_

#include <functional>
#include <optional>
#include <string>

namespace gamefuzz {

// From here on, SpielFatalError and an uncaught exception are failed assertions.
void ReportFailures();

// Runs `step`, and returns the message of a SpielFatalError, an exception or an `assert` in it.
std::optional<std::string> FailureOf(const std::function<void()>& step);

// Fails as `assert` does, for code that must not throw.
[[noreturn]] void FailAssertion(const std::string& message);

// If set, this sees each failure outside FailureOf before it is reported, from the frame that
// failed. It may report the failure in another way, and if `may_throw` it may throw.
extern void (*intercept_failure)(const std::string& message, bool may_throw);

// Forgets any FailureOf or interception that an abandoned game was in.
void ResetFailures();

}  // namespace gamefuzz

#endif
