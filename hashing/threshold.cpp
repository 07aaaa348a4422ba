#include "hashing/threshold.hpp"

#include <algorithm>
#include <cmath>

namespace heft {
namespace {

/// Keeps the solution on the threshold itself inside the cut.
constexpr double kSlack = 1e-6;

/// The highest threshold at which `solutions`, if all are kept, have an adjusted total of `target`
/// times it. There must be fewer than `target`.
Weight filling_threshold(std::span<const Solution> solutions, std::size_t target) {
  std::vector<Weight> weights;
  weights.reserve(solutions.size());
  for (const Solution& solution : solutions) weights.push_back(solution.weight);
  std::ranges::sort(weights, std::greater());
  Weight heavy_total;
  Weight threshold;
  for (std::size_t heavy = 1; heavy <= weights.size(); ++heavy) {
    heavy_total += weights[heavy - 1];
    threshold =
        std::max(threshold, heavy_total / static_cast<double>(target - (weights.size() - heavy)));
  }
  return threshold;
}

/// The adjusted total over the threshold.
double adjusted_count(std::span<const Solution> solutions, Weight threshold) {
  double count = 0;
  for (const Solution& solution : solutions)
    count += std::max(1.0, (solution.weight / threshold).to_double());
  return count;
}

Weight priority(const Solution& solution) { return Weight::from_log2(solution.log2_priority()); }

/// The highest threshold at which the given solutions reach the target. With more solutions it can
/// only rise. Sorts them, and drops those below it.
Weight settle(std::vector<Solution>& solutions, std::size_t target) {
  if (solutions.empty()) return 0;
  sort_canonically(solutions);
  const std::span<const Solution> all = solutions;
  std::size_t low = 0;
  for (std::size_t high = all.size(); low < high;) {
    const std::size_t middle = (low + high) / 2;
    if (adjusted_count(all.first(middle + 1), priority(all[middle])) >=
        static_cast<double>(target)) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  const Weight filling = filling_threshold(all.first(low), target);
  if (low == all.size()) return filling;
  const Weight boundary = priority(all[low]);
  solutions.resize(boundary >= filling ? low + 1 : low);
  return std::max(boundary, filling);
}

/// log2 of the priority of some solution above the threshold.
std::optional<double> probe(CellSearch& search, double log2_threshold) {
  std::optional<double> found;
  search.enumerate({log2_threshold}, [&](const Solution& solution) {
    found = solution.log2_priority();
    return false;
  });
  return found;
}

}  // namespace

// The highest priority is about the total weight, so this brackets that.
std::optional<double> locate(const Space& space, CellSearch& search) {
  constexpr double kCloseEnough = 3;
  constexpr double kWidestGap = 12;
  double high = std::ceil(space.log2_heaviest) + static_cast<double>(space.bits);
  std::optional<double> low;
  // Near the top few bits are free, so these tries are cheap, and dense formulas end here.
  const double bottom = space.is_searched_from_above ? space.log2_lightest : high - kWidestGap;
  while (high > bottom && !low) {
    low = probe(search, high - kCloseEnough);
    if (!low) high -= kCloseEnough;
  }
  if (!low) low = probe(search, -kInfinity);
  if (!low) return std::nullopt;
  for (double step = 4; high - *low > kCloseEnough; step *= 2) {
    const double middle = std::ceil(std::min(*low + step, (*low + high) / 2));
    if (const auto found = probe(search, middle)) {
      low = found;
    } else {
      high = middle;
    }
  }
  return low;
}

void sort_canonically(std::vector<Solution>& solutions) {
  std::vector<std::pair<double, Solution*>> ranked;
  ranked.reserve(solutions.size());
  for (Solution& solution : solutions) ranked.emplace_back(-solution.log2_priority(), &solution);
  std::ranges::sort(ranked, [](const auto& a, const auto& b) {
    return a.first != b.first ? a.first < b.first : a.second->states < b.second->states;
  });
  std::vector<Solution> sorted;
  sorted.reserve(solutions.size());
  for (const auto& entry : ranked) sorted.push_back(std::move(*entry.second));
  solutions = std::move(sorted);
}

std::optional<std::vector<Solution>> collect(CellSearch& search, const Cut& cut,
                                             std::size_t limit) {
  std::vector<Solution> solutions;
  const bool is_complete = search.enumerate(cut, [&](const Solution& solution) {
    solutions.push_back(solution);
    return solutions.size() <= limit;
  });
  if (!is_complete) return std::nullopt;
  sort_canonically(solutions);
  return solutions;
}

std::optional<std::vector<Solution>> all_solutions(const Space& space, std::size_t limit,
                                                   const Budget& budget) {
  return collect(*space.search(XorHash::dense(space.bits, 0, 0), budget), {}, limit);
}

ThresholdSample threshold_sample(const Space& space, CellSearch& search, std::size_t target,
                                 std::optional<double> log2_guess) {
  ThresholdSample sample;
  if (!log2_guess) log2_guess = locate(space, search);
  if (!log2_guess) return sample;
  std::vector<Solution>& kept = sample.kept;
  for (double start = *log2_guess - std::log2(target) - 0.5;;) {
    // Without weights a search lists a whole cell in any case.
    if (!space.is_weighted()) start = std::floor(start);
    const bool keeps_all = start <= space.log2_lightest;
    Cut cut{.log2_threshold = keeps_all ? -kInfinity : start, .is_worth_threads = true};
    kept.clear();
    std::size_t visited = 0;
    std::size_t settle_at = target;
    search.enumerate(cut, [&](const Solution& solution) {
      kept.push_back(solution);
      if (++visited > target && kept.size() >= settle_at) {
        cut.log2_threshold = std::max(cut.threshold(), settle(kept, target).log2() - kSlack);
        settle_at = kept.size() + 1 + target / 4;
      }
      return true;
    });
    if (keeps_all && visited < target && !space.is_weighted()) {
      sort_canonically(kept);
      sample.total = static_cast<double>(visited);
      return sample;
    }
    sample.threshold = settle(kept, target);
    if (keeps_all || sample.threshold.log2() >= start + kSlack) break;
    const double reached =
        adjusted_count(kept, Weight::from_log2(start)) / static_cast<double>(target);
    start += std::clamp(std::log2(reached) - 0.3, -4.0, -0.3);
  }
  sample.total = sample.threshold * static_cast<double>(target);
  // The solution that sets the threshold is not above it, and keeping it would bias the sample.
  if (!kept.empty() && priority(kept.back()) == sample.threshold) kept.pop_back();
  return sample;
}

}  // namespace heft
