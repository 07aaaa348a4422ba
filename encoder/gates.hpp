// Builds a formula from constraints and from definitions of new variables. A definition holds in
// both directions, so it never changes the number of solutions.
#pragma once

#include <span>
#include <vector>

#include "heft/formula.hpp"

namespace heft {

class Gates {
 public:
  /// In all clauses together. A few lines of a network can ask for any number of them.
  static constexpr std::size_t kMaxLiterals = std::size_t{1} << 26;
  /// Throws InputError past the limit.
  static void check_size(std::size_t literals);

  explicit Gates(Formula& formula) : formula_(formula) {}

  /// Not all of `literals` may hold.
  void forbid(std::span<const Literal> literals);
  void exactly_one(std::span<const Literal> literals);
  /// A new variable that is true exactly when all of `inputs` are.
  Literal conjunction(std::span<const Literal> inputs);
  /// For each list, a literal that is true exactly when all of it is. What several lists start with
  /// is defined once, so each gate has few inputs however long the lists are.
  std::vector<Literal> conjunctions(const LiteralLists& lists);
  /// A new variable that is true exactly when any of `inputs` is.
  Literal disjunction(std::span<const Literal> inputs);

 private:
  /// The lists in `branch` are sorted and start with the same `depth` literals, whose conjunction
  /// is `trunk`, or 0 if there are none.
  void define_branch(const LiteralLists& lists, std::span<const std::size_t> branch,
                     std::size_t depth, Literal trunk, std::vector<Literal>& outputs);
  /// Makes `output` the conjunction of the inputs, each multiplied by `sign`.
  void define(Literal output, std::span<const Literal> inputs, Literal sign);

  Formula& formula_;
  std::vector<Literal> clause_;
};

}  // namespace heft
