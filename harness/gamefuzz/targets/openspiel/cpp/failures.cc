#include "failures.h"

#include <csetjmp>
#include <cstdio>
#include <exception>
#include <stdexcept>

#include "driver.h"
#include "open_spiel/spiel.h"

namespace gamefuzz {
namespace {

// Where a failed `assert` goes on, inside FailureOf. It is declared not to throw, so it must jump.
std::jmp_buf* after_assert = nullptr;
char failed_assert[1024];

void Fail(const std::string& message) { gf_failed_assertion(message.c_str()); }

void Throw(const std::string& message) { throw std::runtime_error(message); }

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
                                : "std::terminate was called");
}

}  // namespace

void ReportFailures() {
  open_spiel::SetErrorHandler(Fail);
  std::set_terminate(OnTerminate);
}

std::optional<std::string> FailureOf(const std::function<void()>& step) {
  std::optional<std::string> failure;
  open_spiel::SetErrorHandler(Throw);
  std::jmp_buf here;
  after_assert = &here;
  try {
    if (setjmp(here)) Throw(failed_assert);
    step();
  } catch (...) {
    failure = CurrentMessage();
  }
  after_assert = nullptr;
  open_spiel::SetErrorHandler(Fail);
  return failure;
}

}  // namespace gamefuzz

// What `assert` calls. The C library's own would abort, and the message would be lost.
extern "C" void __assert_fail(const char* condition, const char* file, unsigned line,
                              const char*) noexcept {
  std::snprintf(gamefuzz::failed_assert, sizeof gamefuzz::failed_assert, "%s:%u assert(%s)", file,
                line, condition);
  if (gamefuzz::after_assert) std::longjmp(*gamefuzz::after_assert, 1);
  gf_failed_assertion(gamefuzz::failed_assert);
}
