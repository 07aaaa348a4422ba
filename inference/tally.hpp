// Marginals from weighted rows, with standard errors by the delta method for a ratio.
#pragma once

#include <span>
#include <vector>

#include "heft/results.hpp"
#include "planner/job.hpp"

namespace heft {

class Tally {
 public:
  /// Rows have the model's shown variables; those that `result` was laid out for are counted.
  Tally(const Job& job, InferResult& result);

  /// `is_random` is false for a row that was sure to be there, which adds no error.
  void add(const State* row, Weight weight, bool is_random = true);
  /// For when every solution has been added once.
  void finish_exact();
  void finish_estimate();
  /// If the rows are the non-zero ones of that many independent draws, with weights of at most 1: a
  /// bound on the error of every marginal that holds at all times, except with probability `delta`.
  double proved_error(double draws, double delta) const;
  Weight total() const { return unit_ * total_; }

 private:
  const Job& job_;
  InferResult& result_;
  std::vector<std::size_t> columns_;
  /// Sums are kept in this unit, so that they fit doubles.
  Weight unit_;
  double total_ = 0;
  double squares_ = 0;
  double random_squares_ = 0;
  std::vector<double> sums_;
  std::vector<double> random_square_sums_;
  std::uint64_t rows_ = 0;
};

}  // namespace heft
