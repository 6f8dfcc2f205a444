// Answers the picks of a side's RL code, so that repeated tries of one action statement go through
// all its arguments, through a sample of them, or through those of one given move.
#ifndef GAMEFUZZ_RULEBOOK_PICKS_H_
#define GAMEFUZZ_RULEBOOK_PICKS_H_

#include <cstdint>
#include <span>
#include <vector>

namespace gamefuzz::picks {

// Each of these three begins a first try.
void BeginList(uint64_t most_moves);
void BeginSample(uint64_t seed);
void BeginGiven(std::span<const int64_t> values);

// Begins another try, unless there is none left.
bool Next();

// Whether a list was given up, for being too long.
bool HasOverflowed();

// Whether this try has a value for every pick, and those values.
bool IsWhole();
const std::vector<int64_t>& Values();

}  // namespace gamefuzz::picks

#endif
