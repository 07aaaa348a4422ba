#include "tests/support/statistics.hpp"

#include <cmath>

namespace heft::test {

Frequencies frequencies_of(const SampleBlock& samples) {
  Frequencies seen;
  for (std::size_t row = 0; row < samples.rows; ++row)
    ++seen[{samples[row].begin(), samples[row].end()}];
  return seen;
}

double chi_square_excess(const Frequencies& seen, const Truth& truth) {
  double total = 0;
  for (const auto& [solution, times] : seen) {
    if (!truth.weights.contains(solution)) return HUGE_VAL;
    total += static_cast<double>(times);
  }
  double statistic = 0;
  double classes = 0;
  double expected = 0;
  double observed = 0;
  for (const auto& [solution, weight] : truth.weights) {
    const auto found = seen.find(solution);
    observed += found == seen.end() ? 0 : static_cast<double>(found->second);
    expected += total * weight / truth.total;
    if (expected < 5) continue;
    statistic += (observed - expected) * (observed - expected) / expected;
    ++classes;
    expected = observed = 0;
  }
  return (statistic - classes) / std::sqrt(2 * classes);
}

}  // namespace heft::test
