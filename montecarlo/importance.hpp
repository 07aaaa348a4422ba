// Importance sampling that tightens its proposal as the work goes on.
//
// It starts with small tables, and builds ones sixteen times larger whenever that looks cheaper
// than the draws still needed. Each such level is a run of its own, with its own share of delta.
#pragma once

#include <memory>
#include <optional>
#include <span>

#include "core/tables/world_writer.hpp"
#include "montecarlo/proposal.hpp"

namespace heft {

/// What the draws are for.
class ImportanceGoal {
 public:
  virtual ~ImportanceGoal() = default;
  /// A new level begins, whose weights are at most `bound`; they all equal it if `is_exact`. Its
  /// claims may fail with `delta_share` of the chance that is allowed.
  virtual void begin(Weight bound, bool is_exact, double delta_share) = 0;
  /// Weights over the bound, with a row for each if rows were asked for.
  virtual void add(std::span<const Weight> ratios, std::span<const State> rows) = 0;
  /// About how many more draws of this level it needs: 0 once it is met, and infinite if that is
  /// unknown.
  virtual double draws_needed() = 0;
};

class ImportanceSampler {
 public:
  /// `shown` are the variables of a row; without them no rows are made.
  ImportanceSampler(ReducedModel model, std::span<const Variable> order,
                    std::optional<std::vector<Variable>> shown, std::uint64_t seed,
                    const Budget& budget);

  /// Goes on until the goal is met, or returns false once all calls have done about `work_limit`
  /// table entries' worth.
  bool run(ImportanceGoal& goal, double work_limit);
  /// Frees the tables, for another method to use the memory. The next run builds a new level.
  void release();

 private:
  double next_entries() const;
  void build_level(ImportanceGoal& goal);
  void draw(ImportanceGoal& goal, std::size_t blocks);

  ReducedModel model_;
  Buckets buckets_;
  std::optional<WorldWriter> writer_;
  std::uint64_t seed_;
  const Budget& budget_;
  std::unique_ptr<WeightedMiniBuckets> bounds_;
  std::unique_ptr<Proposal> proposal_;
  std::size_t block_rows_;
  double entries_ = 0;
  double levels_ = 0;
  std::uint64_t blocks_ = 0;
  double level_draws_ = 0;
  double work_ = 0;
};

}  // namespace heft
