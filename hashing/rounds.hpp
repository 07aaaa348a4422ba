// How many rounds of what size the threshold estimator needs, and what given rounds guarantee.
#pragma once

#include <cstddef>

namespace heft {

struct Rounds {
  /// Odd, so that the median is one of them.
  std::size_t count = 1;
  /// The adjusted total, in thresholds, at which each round stops.
  std::size_t target = 1;
};

/// A bound on the chance that the median of the rounds is off by more than a factor of 1 + epsilon.
double failure_bound(Rounds rounds, double epsilon);
/// The cheapest rounds with a failure bound of at most delta.
Rounds plan_rounds(double epsilon, double delta);
/// The smallest epsilon with a failure bound of at most delta.
double epsilon_of(Rounds rounds, double delta);

}  // namespace heft
