// Decides whether a game's states can be copied, and counts the memory that a copy takes.
#ifndef GAMEFUZZ_EXPLORE_COPYING_H_
#define GAMEFUZZ_EXPLORE_COPYING_H_

#include <cstddef>
#include <functional>

namespace gamefuzz {

// Runs `copy` and returns its answer, unless copying has stopped. Copying stops for good when
// `copy` answers false, fails or never returns. It never starts in a game that keeps a generator
// outside its states, since a state and its copy would draw from the same one.
bool TryCopying(const std::function<bool()>& copy);

void StopCopying();

// All the bytes that `new` has taken from the heap so far, whether or not they were given back.
size_t AllocatedBytes();

}  // namespace gamefuzz

#endif
