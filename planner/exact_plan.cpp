#include "planner/exact_plan.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/tables/reduction.hpp"
#include "planner/preparation.hpp"

namespace heft {
namespace {

/// `auto` takes elimination up to this many table entries, which is a minute or two.
constexpr double kAffordableEntries = 1e11;

std::unique_ptr<Elimination> plan_network(const Job& job, const ExactRequest& request,
                                          double most_entries) {
  job.budget.report("planning");
  const bool is_partial =
      request.question == Question::count || request.question == Question::infer;
  ReducedModel reduced = reduce(*job.model.network(), job.findings,
                                is_partial ? std::optional(request.wanted) : std::nullopt);
  if (request.uniform) flatten_weights(reduced.graph);
  Structure structure = reduced.graph.structure();
  std::vector<Variable> last;
  if (request.joint) {
    std::ranges::copy_if(request.wanted, std::back_inserter(last),
                         [&](Variable v) { return structure.sizes[v] > 1; });
    structure.scopes.push_back(last);
  }
  EliminationTree tree = job.preparation.tree_for(structure, job.budget);
  const std::size_t width = tree.width;
  const auto keep = request.question == Question::count || request.joint ? Buckets::Keep::nothing
                                                                         : Buckets::Keep::tables;
  EliminationPlan plan =
      plan_elimination(std::move(structure), std::move(tree), keep, last, job.budget);
  if (plan.entries >= most_entries) {
    job.budget.log(fmt::format("elimination is out of reach at width {}", width));
    return nullptr;
  }
  job.budget.log(
      fmt::format("eliminating at width {}: {:.2g} table entries, conditioning on {} variables",
                  width, plan.entries, plan.conditioned.size()));
  job.budget.report("eliminating");
  return std::make_unique<Elimination>(std::move(reduced), job.model.shown_variables(),
                                       std::move(plan), job.budget);
}

}  // namespace

std::unique_ptr<Elimination> require_elimination(const Job& job, const ExactRequest& request) {
  if (job.model.network() == nullptr)
    throw UsageError("that needs a network, and this model is a formula");
  auto engine = plan_network(job, request, EliminationPlan::kHopeless);
  if (!engine)
    throw LimitError(Limit::memory,
                     "the network is too tangled to eliminate in the memory allowed");
  return engine;
}

std::unique_ptr<ExactEngine> plan_exact(const Job& job, const ExactRequest& request) {
  if (job.options.method == Method::exact) return require_elimination(job, request);
  if (job.options.method != Method::automatic || job.model.network() == nullptr) return nullptr;
  return plan_network(job, request, kAffordableEntries);
}

}  // namespace heft
