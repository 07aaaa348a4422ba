#include "hashing/solver_search.hpp"

#include <algorithm>
#include <cmath>

#include "core/sat/xor_solver.hpp"
#include "hashing/penalty_counter.hpp"

namespace heft {
namespace {

class SolverSearch final : public CellSearch {
 public:
  SolverSearch(const FormulaSpace& space, XorHash hash, const Budget& budget)
      : space_(space), hash_(std::move(hash)), budget_(budget) {}

  bool enumerate(const Cut& cut, const Visitor& visit) override {
    for (const Found& found : found_) {
      if (cut.passes(found.solution) && !visit(found.solution)) return false;
    }
    std::size_t level = lowest_level(cut);
    if (level >= complete_from_) return true;
    XorSolver solver(space_.cnf.variable_count(), space_.cnf.clauses, space_.support, budget_);
    load(solver, level);
    std::optional<PenaltyCounter> counter;

    while (level < complete_from_) {
      const double allowance = allowance_at(cut, level);
      if (!counter && allowance < kInfinity) {
        const double largest =
            std::min(-space_.log2_lightest, allowance_at(cut, hash_.row_count() - 1, false));
        counter.emplace(solver, space_.light_literals, space_.penalties, largest);
      }
      const bool is_bounded = counter && allowance < kInfinity;
      std::size_t next_level = level + 1;
      if (solver.solve(is_bounded ? counter->at_most(allowance) : std::vector<Lit>())) {
        const Solution& solution = record(solver, level);
        if (cut.passes(solution) && !visit(solution)) return false;
        next_level = std::max(level, lowest_level(cut));
      } else if (!is_bounded) {
        complete_from_ = level;
        break;
      }
      for (; level < next_level; ++level) add_row(solver, hash_.row(level));
    }
    return true;
  }

 private:
  struct Found {
    Bits code;
    Solution solution;
  };

  /// No solution weighs more than 1.
  std::size_t lowest_level(const Cut& cut) const {
    return static_cast<std::size_t>(
        std::clamp(std::floor(cut.threshold()), 0.0, static_cast<double>(hash_.row_count())));
  }

  /// The penalty with which a solution of this level can still pass; infinite if any will do.
  double allowance_at(const Cut& cut, std::size_t level, bool may_be_infinite = true) const {
    const double allowance = static_cast<double>(level) + 1 - cut.threshold();
    const bool is_free =
        !cut.by_weight || level == hash_.row_count() || allowance >= -space_.log2_lightest;
    return is_free && may_be_infinite ? kInfinity : allowance;
  }

  void load(XorSolver& solver, std::size_t level) {
    std::vector<Variable> variables;
    for (const auto literals : space_.xors) {
      bool parity = true;
      variables.clear();
      for (const Lit lit : literals) {
        variables.push_back(lit.variable());
        parity ^= !lit.value();
      }
      solver.add_xor(variables, parity);
    }
    is_free_bit_.assign(space_.bits, true);
    for (const XorRow& row : hash_.solved_rows(level)) add_row(solver, row);
    for (const Found& found : found_) {
      if (found.solution.level >= level) block(solver, found.code);
    }
  }

  void add_row(XorSolver& solver, const XorRow& row) {
    std::vector<Variable> variables;
    for (auto bit = row.coefficients.find_first(); bit != Bits::npos;
         bit = row.coefficients.find_next(bit)) {
      variables.push_back(space_.support[bit]);
    }
    solver.add_xor(variables, row.parity);
    if (row.pivot != Bits::npos) is_free_bit_[row.pivot] = false;
  }

  /// Within the cell, the bits that are not pivots tell solutions apart.
  void block(XorSolver& solver, const Bits& code) const {
    std::vector<Lit> clause;
    for (std::size_t bit = 0; bit < code.size(); ++bit) {
      if (is_free_bit_[bit]) clause.push_back(Lit::of(space_.support[bit], !code[bit]));
    }
    solver.add_clause(clause);
  }

  const Solution& record(XorSolver& solver, std::size_t level) {
    Found& found = found_.emplace_back();
    found.code.resize(space_.bits);
    for (std::size_t bit = 0; bit < space_.bits; ++bit)
      found.code[bit] = solver.is_true(Lit::of(space_.support[bit], true));
    space_.read(solver, found.solution);
    found.solution.level = hash_.level(found.code, level);
    found.solution.log2_draw = hash_.log2_draw(found.code, found.solution.level);
    block(solver, found.code);
    return found.solution;
  }

  const FormulaSpace& space_;
  XorHash hash_;
  const Budget& budget_;
  /// Kept from call to call, since a solution of one cell is in every larger one.
  std::vector<Found> found_;
  /// Every solution of this level or more has been found.
  std::size_t complete_from_ = SIZE_MAX;
  std::vector<bool> is_free_bit_;
};

}  // namespace

std::unique_ptr<CellSearch> search_with_solver(const FormulaSpace& space, XorHash hash,
                                               const Budget& budget) {
  return std::make_unique<SolverSearch>(space, std::move(hash), budget);
}

}  // namespace heft
