// A count by importance sampling, which has a true interval at every moment.
#pragma once

#include <memory>
#include <optional>

#include "heft/results.hpp"
#include "montecarlo/confidence.hpp"
#include "planner/importance_plan.hpp"

namespace heft {

class ImportanceCount final : private ImportanceGoal {
 public:
  /// It may fail with probability `delta`.
  ImportanceCount(const Job& job, double delta) : job_(job), delta_(delta) {}

  /// Returns whether the request is met within about that many table entries' worth of work, all
  /// calls together. Its tables are freed if not.
  bool run(double work_limit);
  /// The best so far; unset before the first bound.
  std::optional<CountResult> result() const;

 private:
  void begin(Weight bound, bool is_exact, double delta_share) override;
  void add(std::span<const Weight> ratios, std::span<const State> rows) override;
  double draws_needed() override;
  double epsilon() const { return job_.options.epsilon.value_or(Options::kCountEpsilon); }

  const Job& job_;
  double delta_;
  std::unique_ptr<ImportanceSampler> sampler_;
  Weight bound_;
  double level_delta_ = 0;
  Moments moments_;
  double draws_ = 0;
  /// What all levels together have shown.
  std::optional<Interval> interval_;
  bool is_exact_ = false;
  /// From the level with the most effective draws.
  Weight estimate_;
  double effective_draws_ = 0;
};

}  // namespace heft
