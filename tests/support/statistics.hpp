// Tests of statistical claims. With fixed seeds they always give the same verdict.
#pragma once

#include "heft/results.hpp"
#include "tests/support/brute_force.hpp"

namespace heft::test {

using Frequencies = std::map<std::vector<State>, std::size_t>;

Frequencies frequencies_of(const SampleBlock& samples);

/// Pearson's statistic in standard deviations above its mean; infinite if a sample is impossible.
/// Solutions that are expected fewer than five times are pooled.
double chi_square_excess(const Frequencies& seen, const Truth& truth);

}  // namespace heft::test
