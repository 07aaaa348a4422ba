// A small conflict-driven solver for the many easy, related questions that counting asks.
//
// CryptoMiniSat spends tens of microseconds setting up each call. This one keeps the trail of the
// assumptions that two calls share, so a call costs only what is new in it.
#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "core/model/budget.hpp"
#include "core/model/indexed_heap.hpp"
#include "core/sat/propagator.hpp"

namespace heft {

enum class Verdict : std::uint8_t { unsatisfiable, satisfiable, unknown };

class Solver {
 public:
  static constexpr std::uint64_t kNoLimit = std::numeric_limits<std::uint64_t>::max();

  Solver(std::size_t variables, const Clauses& clauses, const Budget& budget);

  void add_clause(std::span<const Lit> clause);
  void add_clause(std::initializer_list<Lit> clause) { add_clause(std::span(clause)); }
  /// Gives up with `unknown` after `max_conflicts`.
  Verdict solve(std::span<const Lit> assumptions = {}, std::uint64_t max_conflicts = kNoLimit);

  /// After `satisfiable`, until the next call: the solution.
  bool is_true(Lit lit) const { return propagator_.is_true(lit); }
  /// After `unsatisfiable`: assumptions that are enough to cause it.
  std::vector<Lit> failed_assumptions();
  /// Whether the clauses alone are known to imply `lit`.
  bool is_fixed(Lit lit) const { return is_true(lit) && propagator_.level_of(lit.variable()) == 0; }

  /// Which value to try first.
  void prefer(Lit lit) { phases_[lit.variable()] = lit.value(); }
  /// Forgets the solution, so that `prefer` is not overruled by it.
  void reset() { backtrack(0); }
  std::uint64_t work() const { return propagator_.work(); }

 private:
  void backtrack(std::uint32_t level);
  void learn_from_conflict(std::uint32_t assumption_levels);
  /// Returns false if every variable has a value.
  bool decide();

  Propagator propagator_;
  const Budget* budget_;
  IndexedHeap activity_;
  double bump_ = 1;
  std::vector<bool> phases_;
  /// Level i + 1 is that of assumption i, for as many levels as there are.
  std::vector<Lit> assumptions_;
  Lit failed_;
  /// Moving averages of glue: recent clauses that are worse than usual call for a restart.
  double recent_glue_ = 0;
  double usual_glue_ = 0;
  std::uint64_t conflicts_since_restart_ = 0;
  std::size_t learnt_limit_ = 2000;
  std::uint64_t next_poll_ = 0;
};

}  // namespace heft
