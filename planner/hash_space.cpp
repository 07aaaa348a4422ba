#include "planner/hash_space.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "core/tables/order_search.hpp"
#include "core/tables/reduction.hpp"
#include "encoder/formula_to_factors.hpp"
#include "encoder/network_to_cnf.hpp"
#include "hashing/formula_space.hpp"
#include "hashing/table_space.hpp"
#include "hashing/threshold.hpp"
#include "planner/preparation.hpp"

namespace heft {
namespace {

/// The search may visit 2 to this power assignments to the cutset for each that it keeps.
constexpr std::size_t kSpareBits = 10;
/// A direct search holds the whole hash as a square matrix.
constexpr std::size_t kMostDirectBits = 8192;
/// A probe lists a cell of this size.
constexpr std::size_t kProbeTarget = 4;
/// About what a probe costs CryptoMiniSat, in the steps of a direct search.
constexpr double kSolverSteps = 1e5;
constexpr double kSolverStepsPerClause = 1500;
/// How much worse than that it does under a bound on weight.
constexpr double kSolverWeightHandicap = 50;
/// Summing out a formula is worth this many table entries before a solver is tried.
constexpr double kMostFormulaEntries = 2e9;

bool probe_fits(const Space& space, std::size_t target, double work_limit, const Budget& budget) {
  if (space.scale.is_zero()) return true;
  if (space.bits > kMostDirectBits) return false;
  const auto search = space.search(XorHash::echelon(space.bits, 0), budget);
  search->work_limit = static_cast<std::uint64_t>(work_limit);
  try {
    if (target == 0) {
      collect(*search, {}, 0);
    } else {
      threshold_sample(space, *search, target);
    }
    return true;
  } catch (const WorkExceeded&) {
    return false;
  }
}

double solver_steps(std::size_t clauses, const Space& space) {
  return (kSolverSteps + kSolverStepsPerClause * static_cast<double>(clauses)) *
         (space.is_weighted() ? kSolverWeightHandicap : 1);
}

std::unique_ptr<FormulaSpace> clause_space(Cnf cnf, std::span<const Variable> support,
                                           const Budget& budget) {
  auto space = std::make_unique<FormulaSpace>(std::move(cnf), support);
  space->enumerator = FormulaSpace::Enumerator::direct;
  if (!probe_fits(*space, kProbeTarget, solver_steps(space->cnf.clauses.size(), *space), budget)) {
    space->enumerator = FormulaSpace::Enumerator::solver;
  }
  return space;
}

void flatten_weights(Cnf& cnf) {
  forbid_zero_weights(cnf);
  std::ranges::fill(cnf.weights, 1.0);
}

Buckets::Keep keep_for(const SpaceRequest& request) {
  return request.needs_rows ? Buckets::Keep::tables : Buckets::Keep::nothing;
}

/// How many variables must be summed out to leave at most `bits`.
std::size_t summed_to_leave(const EliminationTree& tree, const Sizes& sizes, std::size_t bits) {
  std::size_t summed = tree.size();
  for (std::size_t left = 0; summed > 0; --summed) {
    left += std::bit_width(sizes[tree.order.variables[summed - 1]] - 1);
    if (left > bits && summed < tree.size()) break;
  }
  return summed;
}

std::size_t cutset_bits(const SpaceRequest& request) {
  return std::bit_width(request.cell) + kSpareBits;
}

std::size_t affordable(const EliminationTree& tree, const SpaceRequest& request,
                       const Budget& budget) {
  return tree.affordable_prefix(static_cast<double>(budget.memory_bytes()) / 2, request.needs_rows);
}

std::unique_ptr<Space> cutset_space(const std::shared_ptr<const ReducedModel>& reduced,
                                    const EliminationTree& tree, const Job& job,
                                    const SpaceRequest& request) {
  constexpr std::size_t kMoreBits = 4;
  const std::vector<Variable> shown = job.model.shown_variables();
  const std::size_t most = affordable(tree, request, job.budget);
  job.budget.report("summing out");
  for (std::size_t bits = cutset_bits(request), step = kMoreBits;; bits += step, step += step / 4) {
    const std::size_t summed = std::min(most, summed_to_leave(tree, reduced->graph.sizes, bits));
    auto space = std::make_unique<TableSpace>(reduced, shown, tree.order.variables, summed,
                                              keep_for(request), job.budget);
    // Determinism may leave the cutset too few solutions to sample from.
    if (summed == 0 || summed == most || space->scale.is_zero() ||
        !all_solutions(*space, request.cell, job.budget)) {
      return space;
    }
  }
}

std::unique_ptr<Space> encoded_space(const Job& job, const Findings& findings,
                                     const SpaceRequest& request) {
  EncodedNetwork encoded = encode(*job.model.network(), findings, Encoding::compact);
  Cnf cnf = to_cnf(encoded.formula);
  if (request.uniform) flatten_weights(cnf);
  std::vector<Variable> support;
  for (const Literal variable : encoded.support)
    support.push_back(Lit::from_dimacs(variable).variable());
  auto space = clause_space(std::move(cnf), support, job.budget);
  const auto decode = [variables = std::move(encoded.variables)](std::span<const State> values,
                                                                 Random&, State* row) {
    for (const EncodedVariable& variable : variables) {
      const auto holds = [&](Literal literal) {
        return (values[Lit::from_dimacs(literal).variable()] == 1) == (literal > 0);
      };
      *row++ = static_cast<State>(std::ranges::find_if(variable.indicators, holds) -
                                  variable.indicators.begin());
    }
  };
  space->decode_with(decode, job.model.variable_count());
  return space;
}

/// Hashes whole worlds. From parents to children, a variable that its table determines needs no
/// bits.
std::unique_ptr<Space> world_space(const std::shared_ptr<const ReducedModel>& reduced,
                                   const Job& job, const SpaceRequest& request) {
  const Network& network = *job.model.network();
  std::vector<Variable> order;
  if (network.is_bayesian()) {
    order = network.topological_order();
    std::ranges::reverse(order);
    std::erase_if(order, [&](Variable variable) { return reduced->graph.sizes[variable] == 1; });
  } else {
    order = find_order(reduced->graph.structure(), {.max_steps = 0}, job.budget).order.variables;
  }
  return std::make_unique<TableSpace>(reduced, job.model.shown_variables(), order, 0,
                                      keep_for(request), job.budget);
}

std::unique_ptr<Space> network_space(const Job& job, const Findings& findings,
                                     const SpaceRequest& request) {
  const Network& network = *job.model.network();
  std::optional<std::span<const Variable>> wanted;
  if (request.may_sum && !request.needs_rows && !request.uniform) wanted.emplace();
  const auto reduced = std::make_shared<ReducedModel>(reduce(network, findings, wanted));
  if (request.uniform) flatten_weights(reduced->graph);
  std::size_t entries = 0;
  for (const Table& table : reduced->graph.tables) entries += table.size();

  std::unique_ptr<Space> space;
  if (request.uniform || !request.may_sum) {
    space = world_space(reduced, job, request);
    if (request.uniform && probe_fits(*space, kProbeTarget, kSolverSteps, job.budget)) return space;
  }
  if (request.may_sum) {
    space = cutset_space(reduced, job.preparation.tree_for(reduced->graph.structure(), job.budget),
                         job, request);
  }
  // A search that cannot even find one solution is lost in dead ends, which takes clause learning.
  if (probe_fits(*space, 0, solver_steps(entries, *space), job.budget)) return space;
  return encoded_space(job, findings, request);
}

std::unique_ptr<Space> formula_space(const Job& job, const Findings& findings,
                                     const SpaceRequest& request) {
  job.refuse_negative_weights();
  Cnf cnf = job.cnf(findings);
  if (request.uniform) flatten_weights(cnf);
  std::vector<Variable> shown;
  bool is_weighted = false;
  for (Variable variable = 0; variable < cnf.variable_count(); ++variable) {
    if (cnf.is_shown[variable]) shown.push_back(variable);
    is_weighted |= cnf.is_weighted(variable);
  }
  if (is_weighted && request.may_sum && shown.size() == cnf.variable_count()) {
    const auto reduced = std::make_shared<const ReducedModel>(to_factors(cnf));
    const EliminationTree tree = job.preparation.tree_for(reduced->graph.structure(), job.budget);
    const std::size_t summed = summed_to_leave(tree, reduced->graph.sizes, cutset_bits(request));
    const auto entries = std::span(tree.node_entries).first(summed);
    if (summed <= affordable(tree, request, job.budget) &&
        std::accumulate(entries.begin(), entries.end(), 0.0) <= kMostFormulaEntries) {
      return cutset_space(reduced, tree, job, request);
    }
  }
  return clause_space(std::move(cnf), shown, job.budget);
}

}  // namespace

std::unique_ptr<Space> make_space(const Job& job, const Findings& findings,
                                  const SpaceRequest& request) {
  job.budget.report("preparing");
  auto space = job.model.network() != nullptr ? network_space(job, findings, request)
                                              : formula_space(job, findings, request);
  job.budget.log(fmt::format("hashing {} bits{}; cells are listed by {}", space->bits,
                             space->has_summed_part ? ", with the rest summed out" : "",
                             space->name()));
  return space;
}

}  // namespace heft
