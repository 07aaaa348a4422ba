// A bound on log-weight that a SAT solver can take.
//
// The penalties of the true literals are rounded down to whole units and added up in unary by a
// tree of partial sums (the generalised totaliser of Joshi, Martins and Manquinho), on which unit
// propagation finds every consequence of a bound. Rounding down lets some light solutions through,
// and never keeps a heavy one out.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/sat/xor_solver.hpp"

namespace heft {

class PenaltyCounter {
 public:
  /// `penalties` is by literal. Bounds of up to `largest` can be asked for.
  PenaltyCounter(XorSolver& solver, std::span<const Lit> literals,
                 std::span<const double> penalties, double largest);

  /// Assumptions that every solution with a total penalty of at most `bound` can meet.
  std::vector<Lit> at_most(double bound) const;

 private:
  /// The literal must be true if the penalties below add up to `units`.
  struct Total {
    std::size_t units;
    Lit lit;
  };
  using Totals = std::vector<Total>;

  Totals add_up(XorSolver& solver, std::span<const Total> terms) const;

  double unit_;
  Totals totals_;
};

}  // namespace heft
