// Hashing over a formula's support: shown variables that determine the other shown ones.
//
// Its cells can be listed in more than one way. All hash the same bits and so list the same
// solutions, which makes the choice among them a matter of speed alone.
#pragma once

#include <functional>
#include <optional>

#include "core/sat/cnf.hpp"
#include "hashing/space.hpp"

namespace heft {

class FormulaSpace final : public Space {
 public:
  enum class Enumerator : std::uint8_t { direct, solver };
  /// Turns a solution, which has a state for each shown variable of the formula, into a row.
  using Decoder = std::function<void(std::span<const State> solution, Random& random, State* row)>;

  /// No weight may be negative. `candidates` must determine the shown variables.
  FormulaSpace(Cnf formula, std::span<const Variable> candidates);
  void decode_with(Decoder decoder, std::size_t length) {
    decoder_ = std::move(decoder);
    row_length = length;
  }

  std::string_view name() const override;
  std::unique_ptr<CellSearch> search(XorHash hash, const Budget& budget) const override;
  void complete(std::span<const Solution* const> solutions, Random& random,
                State* rows) const override;

  /// Fills in the states and weight from an assignment.
  template <class Assignment>
  void read(const Assignment& assignment, Solution& solution) const {
    solution.states.resize(shown.size());
    for (std::size_t i = 0; i < shown.size(); ++i)
      solution.states[i] = assignment.is_true(Lit::of(shown[i], true)) ? 1 : 0;
    solution.weight = 1;
    for (const Lit lit : light_literals) {
      if (assignment.is_true(lit)) solution.weight *= cnf.weights[lit.code];
    }
  }

  Enumerator enumerator = Enumerator::solver;
  /// Its XORs are clauses too, and the heavier literal of each variable weighs 1.
  Cnf cnf;
  /// The XORs as they were, for a solver that can use them.
  Clauses xors;
  std::vector<Variable> shown;
  /// The variable of each hashed bit.
  std::vector<Variable> support;
  /// The literals that weigh less than 1 and can be true, and by literal how many bits less.
  std::vector<Lit> light_literals;
  std::vector<double> penalties;

 private:
  Decoder decoder_;
};

}  // namespace heft
