// An RL move as text, to and from the values that are picked for it.
#ifndef GAMEFUZZ_RULEBOOK_TEXT_H_
#define GAMEFUZZ_RULEBOOK_TEXT_H_

#include <optional>
#include <string>
#include <vector>

#include "rulebook_table.h"

namespace gamefuzz {

// With labels `mark {x: 0, y: 2}`, and without them `mark 0 2`.
std::string WriteMove(const Statement& statement, const int64_t* values, bool labels);

std::string WriteArgument(const Statement& statement, const int64_t* values, int position);

// Reads either form. It gives nothing for another action, or for a value that its type lacks.
std::optional<std::vector<int64_t>> ReadMove(const Statement& statement, const std::string& text);

}  // namespace gamefuzz

#endif
