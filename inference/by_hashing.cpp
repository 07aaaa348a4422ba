// The reweighted threshold sample: one hash, and every marginal from the solutions that it keeps.
#include <algorithm>

#include "hashing/hash_count.hpp"
#include "hashing/threshold.hpp"
#include "inference/methods.hpp"
#include "inference/tally.hpp"
#include "planner/hash_space.hpp"
#include "planner/impossibility.hpp"

namespace heft {
namespace {

/// Adds each solution with its adjusted weight. One that weighs several thresholds stands for as
/// many rows, each with its own draw of the variables that were summed out.
void add_rows(const Job& job, const Space& space, const ThresholdSample& sample, Tally& tally) {
  constexpr std::size_t kBlock = 512;
  std::vector<const Solution*> solutions;
  std::vector<Weight> weights;
  for (const Solution& solution : sample.kept) {
    const Weight adjusted = std::max(solution.weight, sample.threshold);
    const auto copies = sample.is_exhaustive()
                            ? 1
                            : static_cast<std::size_t>((adjusted / sample.threshold).to_double());
    solutions.insert(solutions.end(), copies, &solution);
    weights.insert(weights.end(), copies, adjusted / static_cast<double>(copies));
  }
  Random random(job.options.seed, 1);
  std::vector<State> rows(kBlock * space.row_length);
  for (std::size_t first = 0; first < solutions.size(); first += kBlock) {
    job.budget.poll();
    const auto block =
        std::span(solutions).subspan(first, std::min(kBlock, solutions.size() - first));
    space.complete(block, random, rows.data());
    for (std::size_t i = 0; i < block.size(); ++i) {
      tally.add(rows.data() + i * space.row_length, weights[first + i],
                space.has_summed_part || block[i]->weight < sample.threshold);
    }
  }
}

}  // namespace

void infer_by_hashing(const Job& job, InferResult& result) {
  result.method = Method::hash;
  const std::size_t target = sample_budget(job.options, result.marginals);
  const auto space =
      make_space(job, job.findings,
                 {.needs_rows = true, .cell = target, .cells = static_cast<double>(target) / 32});
  require_memory_for(static_cast<double>(target), *space, job.budget);
  job.budget.report("hashing");

  ThresholdSample sample;
  auto all = all_solutions(*space, space->has_summed_part ? 0 : target, job.budget);
  if (all && all->empty()) throw explain_impossibility(job);
  if (all) {
    sample.kept = std::move(*all);
  } else {
    const auto search =
        space->search(XorHash::echelon(space->bits, derive_seed(job.options.seed, 0)), job.budget);
    sample = threshold_sample(*space, *search, target);
    // Even a cutset that was listed whole leaves the rest to be sampled.
    if (sample.is_exhaustive()) sample.threshold = sample.total / static_cast<double>(target);
  }

  Tally tally(job, result);
  add_rows(job, *space, sample, tally);
  all ? tally.finish_exact() : tally.finish_estimate();
  result.evidence_weight = space->scale * (all ? tally.total() : sample.total);
}

}  // namespace heft
