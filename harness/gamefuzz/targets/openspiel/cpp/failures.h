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

}  // namespace gamefuzz

#endif
