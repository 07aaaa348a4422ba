#include "inference/tally.hpp"

#include <algorithm>
#include <cmath>

#include "montecarlo/confidence.hpp"

namespace heft {

Tally::Tally(const Job& job, InferResult& result)
    : job_(job),
      result_(result),
      sums_(result.marginals.offsets.back()),
      random_square_sums_(sums_.size()) {
  const std::vector<Variable> shown = job.model.shown_variables();
  for (const Variable variable : result.marginals.variables) {
    columns_.push_back(
        static_cast<std::size_t>(std::ranges::lower_bound(shown, variable) - shown.begin()));
  }
}

void Tally::add(const State* row, Weight weight, bool is_random) {
  constexpr double kLargestShare = 1e100;
  if (weight > unit_ * kLargestShare) {
    const double shrink = (unit_ / weight).to_double();
    unit_ = weight;
    total_ *= shrink;
    squares_ *= shrink * shrink;
    random_squares_ *= shrink * shrink;
    for (double& sum : sums_) sum *= shrink;
    for (double& sum : random_square_sums_) sum *= shrink * shrink;
  }
  const double share = (weight / unit_).to_double();
  const double random_square = is_random ? share * share : 0;
  ++rows_;
  total_ += share;
  squares_ += share * share;
  random_squares_ += random_square;
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    const std::size_t place = result_.marginals.offsets[i] + row[columns_[i]];
    sums_[place] += share;
    random_square_sums_[place] += random_square;
  }
}

void Tally::finish_exact() {
  result_.guarantee = Guarantee::exact;
  std::ranges::transform(sums_, result_.marginals.probabilities.begin(),
                         [&](double sum) { return sum / total_; });
}

void Tally::finish_estimate() {
  finish_exact();
  result_.guarantee = Guarantee::estimate;
  result_.samples = rows_;
  result_.effective_samples = total_ * total_ / squares_;
  Marginals& marginals = result_.marginals;
  marginals.standard_errors.resize(sums_.size());
  std::vector<bool> is_observed(job_.model.variable_count());
  for (const auto& hard : job_.findings.hard) is_observed[hard.variable] = true;
  // A state that no sample has is not thereby impossible: it may well be worth one sample.
  const double unseen = 1 / result_.effective_samples;
  for (std::size_t i = 0; i < marginals.variables.size(); ++i) {
    if (is_observed[marginals.variables[i]]) continue;
    for (std::size_t place = marginals.offsets[i]; place < marginals.offsets[i + 1]; ++place) {
      const double p = marginals.probabilities[place];
      const double spread =
          std::max(0.0, random_square_sums_[place] * (1 - 2 * p) + p * p * random_squares_);
      marginals.standard_errors[place] =
          std::min(0.5, std::sqrt(spread / (total_ * total_) + unseen * unseen));
    }
  }
}

double Tally::proved_error(double draws, double delta) const {
  // The sums without a state are found by subtraction, which may leave this much rounding.
  constexpr double kRounding = 1e-9;
  const double share = delta / static_cast<double>(2 * sums_.size());
  const auto interval_of = [&](double sum, double squares) {
    return confidence_interval(
        {draws, unit_ * std::max(sum, 0.0), unit_ * unit_ * std::max(squares, 0.0)}, share);
  };
  double error = 0;
  for (std::size_t place = 0; place < sums_.size(); ++place) {
    const Interval with = interval_of(sums_[place], random_square_sums_[place]);
    const Interval without =
        interval_of(total_ - sums_[place], random_squares_ - random_square_sums_[place]);
    const double p = sums_[place] / total_;
    const double lowest = (with.lower / (with.lower + without.upper)).to_double();
    const double highest = (with.upper / (with.upper + without.lower)).to_double();
    error = std::max({error, p - lowest, highest - p});
  }
  return error + kRounding;
}

}  // namespace heft
