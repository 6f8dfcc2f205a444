#include "failures.h"

#include <csetjmp>
#include <cstdio>
#include <exception>
#include <stdexcept>
#include <utility>

#include "driver.h"
#include "open_spiel/spiel.h"

namespace gamefuzz {
namespace {

// Where a failed `assert` goes on, inside FailureOf. It is declared not to throw, so it must jump.
std::jmp_buf* after_assert = nullptr;
char failed_assert[1024];

[[noreturn]] void Fail(const std::string& message, bool may_throw) {
  if (intercept_failure) intercept_failure(message, may_throw);
  gf_failed_assertion(message.c_str());
}

void OnFatalError(const std::string& message) {
  if (after_assert) throw std::runtime_error(message);
  Fail(message, /*may_throw=*/true);
}

std::string CurrentMessage() {
  try {
    throw;
  } catch (const std::exception& error) {
    return error.what();
  } catch (...) {
    return "a value that is not a std::exception";
  }
}

void OnTerminate() {
  Fail(std::current_exception() ? "uncaught exception: " + CurrentMessage()
                                : "std::terminate was called",
       /*may_throw=*/false);
}

}  // namespace

void (*intercept_failure)(const std::string&, bool) = nullptr;

void ReportFailures() {
  open_spiel::SetErrorHandler(OnFatalError);
  std::set_terminate(OnTerminate);
}

std::optional<std::string> FailureOf(const std::function<void()>& step) {
  std::optional<std::string> failure;
  std::jmp_buf here;
  std::jmp_buf* const outer = std::exchange(after_assert, &here);
  try {
    if (setjmp(here)) throw std::runtime_error(failed_assert);
    step();
  } catch (...) {
    failure = CurrentMessage();
  }
  after_assert = outer;
  return failure;
}

void FailAssertion(const std::string& message) {
  if (!after_assert) Fail(message, /*may_throw=*/false);
  std::snprintf(failed_assert, sizeof failed_assert, "%s", message.c_str());
  std::longjmp(*after_assert, 1);
}

void ResetFailures() {
  after_assert = nullptr;
  intercept_failure = nullptr;
}

}  // namespace gamefuzz

// What `assert` calls. The C library's own would abort, and the message would be lost.
extern "C" void __assert_fail(const char* condition, const char* file, unsigned line,
                              const char*) noexcept {
  gamefuzz::FailAssertion(absl::StrCat(file, ":", line, " assert(", condition, ")"));
}
