#include "hashing/hash_count.hpp"

#include <algorithm>

#include "hashing/threshold.hpp"

namespace heft {

void require_memory_for(double solutions, const Space& space, const Budget& budget) {
  const double most = std::min(solutions, std::exp2(static_cast<double>(space.bits)));
  const std::size_t states = space.has_summed_part ? space.bits : space.row_length;
  budget.require_memory(most * static_cast<double>(3 * sizeof(Solution) + states * sizeof(State)),
                        "the solutions for that accuracy");
}

HashCount hash_count(const Space& space, Rounds rounds, std::uint64_t seed, const Budget& budget) {
  HashCount result{.total = 0, .is_exact = true, .rounds = rounds};
  if (space.scale.is_zero()) return result;
  require_memory_for(static_cast<double>(rounds.target), space, budget);
  budget.report("hashing", 0);
  // Without weights, a round finds out by itself that there are few solutions.
  if (space.is_weighted()) {
    if (const auto all = all_solutions(space, rounds.target, budget)) {
      for (const Solution& solution : *all) result.total += solution.weight;
      return result;
    }
  }

  const auto run = [&](std::size_t round, std::optional<double> log2_guess) {
    const auto search =
        space.search(XorHash::echelon(space.bits, derive_seed(seed, round)), budget);
    return threshold_sample(space, *search, rounds.target, log2_guess);
  };
  const ThresholdSample first = run(0, std::nullopt);
  result.total = first.total;
  result.is_exact = first.is_exhaustive();
  if (result.is_exact) return result;

  std::vector<Weight> totals(rounds.count);
  totals[0] = first.total;
  std::atomic<std::size_t> finished = 1;
  try {
    budget.parallel_for(rounds.count - 1, [&](std::size_t index) {
      budget.report("hashing", static_cast<double>(finished) / static_cast<double>(rounds.count));
      totals[index + 1] = run(index + 1, first.total.log2()).total;
      ++finished;
    });
  } catch (const LimitError& error) {
    // How many rounds finish depends on their hashes, so only the first is sure to be a fair draw.
    result.stopped_by = error.limit();
    result.rounds.count = 1;
    return result;
  }
  std::ranges::sort(totals);
  result.total = totals[totals.size() / 2];
  return result;
}

}  // namespace heft
