#include <algorithm>

#include "core/model/rational.hpp"
#include "counter/methods.hpp"
#include "planner/impossibility.hpp"

namespace heft {
namespace {

/// The digits that an estimate is printed with, and the most for an exact count that is not whole.
constexpr int kEstimateDigits = 6;
constexpr int kExactDigits = 12;

void write_value(const Job& job, CountResult& result) {
  const bool is_exact = result.guarantee == Guarantee::exact;
  if (is_exact) result.lower = result.upper = result.count;
  if (!result.value.empty()) return;
  result.is_integer = is_exact && job.model.formula() != nullptr && !job.is_weighted_formula();
  const double sure_digits = -std::log10(result.rounding_error.value_or(0) + 1e-16);
  const int digits =
      is_exact ? std::min(kExactDigits, static_cast<int>(sure_digits)) : kEstimateDigits;
  result.value =
      result.is_integer ? to_rational(result.count).get_str() : result.count.to_string(digits);
}

void settle_satisfiability(const Job& job, CountResult& result) {
  if (!result.count.is_zero()) {
    result.satisfiable = true;
  } else if (result.guarantee == Guarantee::exact) {
    try {
      result.satisfiable = job.is_weighted_formula() && is_satisfiable(job);
    } catch (const LimitError&) {
      result.satisfiable.reset();
    }
  }
}

CountResult count_by_method(const Job& job) {
  if (auto exact = count_exactly(job)) return std::move(*exact);
  if (job.options.method == Method::weightmc)
    return count_by_weightmc(job, job.findings, job.options.seed).result;
  return count_by_hashing(job);
}

}  // namespace

void set_interval(CountResult& result, Guarantee guarantee, double epsilon, double delta) {
  result.guarantee = guarantee;
  result.epsilon = epsilon;
  result.delta = delta;
  result.lower = result.count / (1 + epsilon);
  result.upper = result.count * (1 + epsilon);
}

CountResult count(const PreparedModel& prepared, const Options& options) {
  const Job job(prepared, options, Question::count);
  CountResult result = count_by_method(job);
  write_value(job, result);
  settle_satisfiability(job, result);
  job.finish(result);
  return result;
}

}  // namespace heft
