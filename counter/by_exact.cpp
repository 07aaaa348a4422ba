#include "counter/methods.hpp"
#include "planner/exact_plan.hpp"

namespace heft {

std::optional<CountResult> count_exactly(const Job& job) {
  const auto engine = plan_exact(job, {});
  if (!engine) return std::nullopt;
  ExactCount counted = engine->count();
  CountResult result;
  result.method = Method::exact;
  result.guarantee = Guarantee::exact;
  result.count = counted.total;
  return result;
}

}  // namespace heft
