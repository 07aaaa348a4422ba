#include "hashing/penalty_counter.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace heft {
namespace {

/// A node of the tree takes up to the square of this in clauses.
constexpr std::size_t kUnits = 63;

}  // namespace

PenaltyCounter::PenaltyCounter(XorSolver& solver, std::span<const Lit> literals,
                               std::span<const double> penalties, double largest)
    : unit_(std::max(largest, 1.0) / kUnits) {
  Totals terms;
  for (const Lit lit : literals) {
    const double units = std::min<double>(std::floor(penalties[lit.code] / unit_), kUnits + 1);
    if (units > 0) terms.push_back({static_cast<std::size_t>(units), lit});
  }
  // Like penalties side by side have few distinct sums.
  std::ranges::stable_sort(terms, {}, &Total::units);
  if (!terms.empty()) totals_ = add_up(solver, terms);
}

PenaltyCounter::Totals PenaltyCounter::add_up(XorSolver& solver,
                                              std::span<const Total> terms) const {
  if (terms.size() == 1) return {terms[0]};
  const Totals left = add_up(solver, terms.first(terms.size() / 2));
  const Totals right = add_up(solver, terms.subspan(terms.size() / 2));
  std::array<std::optional<Lit>, kUnits + 2> by_units;
  Totals totals;
  const auto total = [&](std::size_t units) {
    units = std::min(units, kUnits + 1);
    std::optional<Lit>& lit = by_units[units];
    if (!lit) totals.push_back({units, lit.emplace(Lit::of(solver.add_variable(), true))});
    return *lit;
  };
  for (const Totals* side : {&left, &right}) {
    for (const Total& part : *side) solver.add_clause(std::array{~part.lit, total(part.units)});
  }
  for (const Total& a : left) {
    for (const Total& b : right) {
      if (std::max(a.units, b.units) <= kUnits)
        solver.add_clause(std::array{~a.lit, ~b.lit, total(a.units + b.units)});
    }
  }
  return totals;
}

std::vector<Lit> PenaltyCounter::at_most(double bound) const {
  std::vector<Lit> assumptions;
  for (const Total& total : totals_) {
    if (static_cast<double>(total.units) * unit_ > bound + 1e-6) assumptions.push_back(~total.lit);
  }
  return assumptions;
}

}  // namespace heft
