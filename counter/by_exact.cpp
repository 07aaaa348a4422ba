#include <algorithm>

#include "counter/methods.hpp"
#include "planner/circuit_plan.hpp"
#include "planner/exact_plan.hpp"
#include "planner/formula_count.hpp"

namespace heft {
namespace {

/// `auto` gives an exact count about this many steps, a fraction of a second, before it turns to
/// hashing.
constexpr double kAutoSteps = 5e7;
/// Weights make hashing far slower, so they are worth a longer try.
constexpr double kAutoWeightedSteps = 1e10;

std::optional<ExactCount> count_formula(const Job& job) {
  Cnf cnf = job.cnf();
  // Cancellation could leave a rounded sum without one right digit.
  const bool needs_fractions =
      job.options.fraction || std::ranges::any_of(cnf.weights, &Weight::is_negative);
  if (const auto compiled = pinned_circuit(job)) {
    if (!job.is_weighted_formula()) return circuit_engine(job, compiled)->count_solutions();
    if (!needs_fractions) return circuit_engine(job, compiled)->count();
  }
  double limit = job.is_weighted_formula() ? kAutoWeightedSteps : kAutoSteps;
  limit += 1000.0 * static_cast<double>(cnf.clauses.item_count());
  if (needs_fractions || job.options.method == Method::exact) limit = HUGE_VAL;
  if (!job.is_weighted_formula()) return count_in_fractions(std::move(cnf), {}, limit, job.budget);
  if (needs_fractions)
    return count_in_fractions(std::move(cnf), exact_weights(job), limit, job.budget);
  return count_rounded(std::move(cnf), limit, job.budget);
}

}  // namespace

std::optional<CountResult> count_exactly(const Job& job) {
  const bool may_be_exact =
      job.options.method == Method::exact || job.options.method == Method::automatic;
  if (job.options.fraction && (!may_be_exact || job.model.formula() == nullptr)) {
    throw UsageError("a fraction takes a formula and the method exact");
  }
  if (!may_be_exact) return std::nullopt;
  std::optional<ExactCount> counted;
  if (job.model.formula() != nullptr) {
    counted = count_formula(job);
  } else if (const auto engine = plan_exact(job, {})) {
    counted = engine->count();
  }
  if (!counted) return std::nullopt;

  CountResult result;
  result.method = Method::exact;
  result.guarantee = Guarantee::exact;
  result.count = counted->total;
  if (counted->exact.empty()) {
    result.rounding_error = counted->roundings * 0x1p-53;
    return result;
  }
  result.is_integer = counted->exact.find('/') == std::string::npos;
  if (result.is_integer) result.value = counted->exact;
  if (job.is_weighted_formula()) result.fraction = std::move(counted->exact);
  return result;
}

}  // namespace heft
