// A mean-field node has no action to pick: it waits for the population's distribution.
#ifndef GAMEFUZZ_MEAN_FIELD_H_
#define GAMEFUZZ_MEAN_FIELD_H_

#include <vector>

#include "open_spiel/spiel.h"

namespace gamefuzz {

// Gives the node a uniform distribution. This is static so that a driver has a copy of its own,
// with its own instrumentation.
static inline void SpreadEvenly(open_spiel::State& state) {
  const size_t size = state.DistributionSupport().size();
  state.UpdateDistribution(std::vector<double>(size, size ? 1.0 / size : 0.0));
}

}  // namespace gamefuzz

#endif
