#include "explore/copying.h"

#include "failures.h"
#include "loading.h"

namespace gamefuzz {
namespace {

// The most that malloc adds to a block, for its header and its alignment.
constexpr size_t kBlockOverhead = 24;
// A sanitizer keeps its own count, which leaves out the red zones and the shadow.
constexpr size_t kSanitizerFactor = 3;

bool can_copy = true;
size_t allocated_bytes;

}  // namespace

bool TryCopying(const std::function<bool()>& copy) {
  if (!can_copy || RemembersInputs()) return false;
  can_copy = false;  // It stays so after a crash, which is left by a long jump.
  FailureOf([&] { can_copy = copy(); });
  return can_copy;
}

void StopCopying() { can_copy = false; }

extern "C" [[gnu::weak]] size_t __sanitizer_get_current_allocated_bytes();

size_t AllocatedBytes() {
  if (!__sanitizer_get_current_allocated_bytes) return allocated_bytes;
  return kSanitizerFactor * __sanitizer_get_current_allocated_bytes();
}

// Without a sanitizer the linker sends `operator new` through here. The library's `operator new[]`
// calls it too.
extern "C" void* __real__Znwm(size_t bytes);
extern "C" void* __wrap__Znwm(size_t bytes) {
  allocated_bytes += bytes + kBlockOverhead;
  return __real__Znwm(bytes);
}

}  // namespace gamefuzz
