// An RL game as a side. It always plays a frame of its own, even for the driver's game, so that
// listing its moves cannot disturb the driver.
#ifndef GAMEFUZZ_RULEBOOK_SIDE_H_
#define GAMEFUZZ_RULEBOOK_SIDE_H_

#include <span>

#include "side.h"

namespace gamefuzz {

class RuleBookSide : public Side {
 public:
  // The position of a move that the driver has picked, which is added if it is not listed.
  // Gives kUnknown if the side does not agree on whether it is legal, or has no name for it.
  virtual size_t Locate(int64_t statement, std::span<const int64_t> values, bool is_legal) = 0;

  // Whether the move last played has more steps. Its next one is then at position 0.
  virtual bool IsInMove() = 0;
};

}  // namespace gamefuzz

#endif
