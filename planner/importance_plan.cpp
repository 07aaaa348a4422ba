#include "planner/importance_plan.hpp"

#include "core/tables/order_search.hpp"
#include "core/tables/reduction.hpp"
#include "encoder/formula_to_factors.hpp"

namespace heft {

bool suits_importance(const Job& job) {
  return job.model.shown_variables().size() == job.model.variable_count();
}

bool auto_prefers_importance(const Job& job) {
  const bool has_weights = job.model.network() != nullptr || job.is_weighted_formula();
  return job.options.method == Method::automatic && has_weights && suits_importance(job);
}

std::unique_ptr<ImportanceSampler> plan_importance(const Job& job, Question question,
                                                   bool uniform) {
  job.refuse_negative_weights();
  if (!suits_importance(job))
    throw UsageError("the method importance cannot take a projection; hash and exact can");
  job.budget.report("planning");
  std::optional<std::span<const Variable>> wanted;
  std::optional<std::vector<Variable>> shown;
  if (question == Question::count) {
    wanted.emplace();
  } else {
    shown = job.model.shown_variables();
  }
  ReducedModel reduced = job.model.network() != nullptr
                             ? reduce(*job.model.network(), job.findings, wanted)
                             : to_factors(job.cnf());
  if (uniform) flatten_weights(reduced.graph);
  const EliminationTree tree =
      find_order(reduced.graph.structure(),
                 {.steps_per_entry = 0.05, .max_steps = 2e7, .max_bits = 200}, job.budget);
  return std::make_unique<ImportanceSampler>(std::move(reduced), tree.order.variables,
                                             std::move(shown), job.options.seed, job.budget);
}

}  // namespace heft
