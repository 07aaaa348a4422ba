// WeightMC (Chakraborty, Fremont, Meel, Seshia and Vardi, 2014), the baseline that the threshold
// estimator improves on. It hashes all solutions alike and fills a cell until its weight passes a
// pivot, so its cost grows with the tilt.
#pragma once

#include <functional>
#include <optional>

#include "hashing/space.hpp"

namespace heft {

struct WeightMcCount {
  /// Without the space's scale. Unset if every round failed.
  std::optional<Weight> total;
  /// Whether the first cell, which has all solutions, was small enough.
  bool is_exact = false;
  /// Of `total`, as a share of it, from the spread of the rounds.
  double relative_error = 0;
  /// The solutions in the cells that were accepted.
  std::uint64_t solutions = 0;
};

/// `log2_tilt` must bound the heaviest solution's weight over the lightest's.
WeightMcCount weightmc(const Space& space, double epsilon, double delta, double log2_tilt,
                       std::uint64_t seed, const Budget& budget);

}  // namespace heft
