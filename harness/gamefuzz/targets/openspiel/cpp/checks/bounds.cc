// Makes a failed bounds check a failed assertion. The linker sends both kinds here.
#include <cstdint>

#include "failures.h"
#include "open_spiel/abseil-cpp/absl/strings/str_cat.h"

namespace gamefuzz {

// These two have the layout that clang gives them for -fsanitize=array-bounds.
struct TypeDescription {
  uint16_t kind;
  uint16_t size_and_sign;  // The logarithm of an integer's bits, and then a bit for "signed".
  char name[1];
};

struct ArrayAccess {
  const char* file;
  uint32_t line, column;
  const TypeDescription *array, *index;
};

extern "C" [[noreturn]] void __wrap___ubsan_handle_out_of_bounds_abort(const ArrayAccess* access,
                                                                       uint64_t bits) {
  const int spare = 64 - (1 << (access->index->size_and_sign >> 1));
  const bool is_signed = access->index->size_and_sign & 1;
  const int64_t index =
      is_signed && spare > 0 ? static_cast<int64_t>(bits << spare) >> spare : bits;
  FailAssertion(absl::StrCat(access->file, ":", access->line, " index ", index,
                             " is out of bounds for ", &access->array->name[0]));
}

// std::__glibcxx_assert_fail. Its file and line are the library's, so they are left out.
extern "C" [[noreturn]] void __wrap__ZSt21__glibcxx_assert_failPKciS0_S0_(const char*, int,
                                                                          const char*,
                                                                          const char* condition) {
  FailAssertion(absl::StrCat("out of bounds: the standard library requires ", condition));
}

}  // namespace gamefuzz
