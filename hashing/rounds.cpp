#include "hashing/rounds.hpp"

#include <algorithm>
#include <boost/math/special_functions/beta.hpp>
#include <cmath>

namespace heft {
namespace {

/// What a round costs beyond its solutions, in solutions.
constexpr double kRoundOverhead = 8;
constexpr double kLargestTarget = 1e15;

/// The least x in [low, high] at which `holds` turns true, to a relative 1e-9.
template <class Predicate>
double bisect(double low, double high, Predicate holds) {
  while (high > low * (1 + 1e-9)) {
    const double middle = std::sqrt(low) * std::sqrt(high);
    (holds(middle) ? high : low) = middle;
  }
  return high;
}

/// By Cantelli's inequality each tail of one round has probability at most 1 / (1 + strength). The
/// median is in a tail only if most rounds are.
double failure_bound(std::size_t count, double strength) {
  const double tail = 1 / (1 + strength);
  if (count == 1) return 2 * tail;
  const double majority = static_cast<double>(count + 1) / 2;
  return 2 * boost::math::ibeta(majority, majority, tail);
}

double strength_per_solution(double epsilon) { return epsilon * (epsilon / (1 + epsilon)); }

}  // namespace

double failure_bound(Rounds rounds, double epsilon) {
  return failure_bound(rounds.count,
                       static_cast<double>(rounds.target) * strength_per_solution(epsilon));
}

Rounds plan_rounds(double epsilon, double delta) {
  Rounds best;
  double best_cost = HUGE_VAL;
  for (std::size_t count = 1;; count += 2) {
    const double strength =
        bisect(1, 1e300, [&](double s) { return failure_bound(count, s) <= delta; });
    const double target =
        std::clamp(std::ceil(strength / strength_per_solution(epsilon)), 2.0, 1e200);
    const double cost = static_cast<double>(count) * (target + kRoundOverhead);
    if (cost < best_cost) {
      best = {count, static_cast<std::size_t>(std::min(target, kLargestTarget))};
      best_cost = cost;
    } else if (count > best.count + 2 && (strength < 1e299 || target >= kLargestTarget)) {
      return best;
    }
  }
}

double epsilon_of(Rounds rounds, double delta) {
  return bisect(1e-9, 1e300,
                [&](double epsilon) { return failure_bound(rounds, epsilon) <= delta; });
}

}  // namespace heft
