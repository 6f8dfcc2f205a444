// What can be seen of a state, kept so that a copy of it can be compared with it later.
#ifndef GAMEFUZZ_CHECKS_SNAPSHOT_H_
#define GAMEFUZZ_CHECKS_SNAPSHOT_H_

#include <optional>
#include <string>
#include <vector>

#include "open_spiel/spiel.h"

namespace gamefuzz {

class Snapshot {
 public:
  explicit Snapshot(const open_spiel::State& state);

  bool operator==(const Snapshot&) const = default;

  // Breaks the running check's promise unless `copy` looks the same. `situation` starts the
  // message.
  void Require(const open_spiel::State& copy, const char* situation) const;

 private:
  // A question that the original itself fails on has no answer: that is another check's finding.
  std::vector<std::optional<std::string>> answers_;
};

}  // namespace gamefuzz

#endif
