// The clauses of each constraint and gate.
#include "encoder/gates.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "heft/errors.hpp"

namespace heft {
namespace {

/// A clause for each pair needs no new variables, which counters like, but grows quadratically.
constexpr std::size_t kMaxPairwise = 128;

}  // namespace

void Gates::check_size(std::size_t literals) {
  if (literals <= kMaxLiterals) return;
  throw InputError(
      fmt::format("the encoding has more than the limit of {} literals", kMaxLiterals));
}

void Gates::forbid(std::span<const Literal> literals) {
  clause_.clear();
  for (const Literal literal : literals) clause_.push_back(-literal);
  // Not every reader takes an empty clause, so a true variable is denied in its place.
  if (literals.empty()) clause_.assign(1, -conjunction({}));
  check_size(formula_.clauses().item_count() + clause_.size());
  formula_.add_clause(clause_);
}

void Gates::exactly_one(std::span<const Literal> literals) {
  formula_.add_clause(literals);
  if (literals.size() <= kMaxPairwise) {
    for (std::size_t i = 0; i < literals.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j) forbid(std::array{literals[j], literals[i]});
    }
    return;
  }
  Literal any_earlier = literals.front();
  for (const Literal literal : literals.subspan(1)) {
    const std::array both{any_earlier, literal};
    forbid(both);
    if (literal != literals.back()) any_earlier = disjunction(both);
  }
}

Literal Gates::conjunction(std::span<const Literal> inputs) {
  const Literal output = formula_.add_variable();
  define(output, inputs, 1);
  return output;
}

std::vector<Literal> Gates::conjunctions(const LiteralLists& lists) {
  std::vector<std::size_t> order(lists.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::ranges::lexicographical_compare,
                           [&](std::size_t index) { return lists[index]; });
  std::vector<Literal> outputs(lists.size());
  if (!order.empty()) define_branch(lists, order, 0, 0, outputs);
  return outputs;
}

void Gates::define_branch(const LiteralLists& lists, std::span<const std::size_t> branch,
                          std::size_t depth, Literal trunk, std::vector<Literal>& outputs) {
  const std::span<const Literal> first = lists[branch.front()];
  const auto fork = std::ranges::mismatch(first, lists[branch.back()]).in1;
  std::vector<Literal> inputs(first.begin() + static_cast<std::ptrdiff_t>(depth), fork);
  if (trunk != 0) inputs.insert(inputs.begin(), trunk);
  if (!inputs.empty() || fork == first.end()) {
    trunk = inputs.size() == 1 ? inputs.front() : conjunction(inputs);
  }
  depth = static_cast<std::size_t>(fork - first.begin());
  while (!branch.empty()) {
    const std::span<const Literal> list = lists[branch.front()];
    std::size_t alike = 1;
    if (list.size() == depth) {
      outputs[branch.front()] = trunk;
    } else {
      while (alike < branch.size() && lists[branch[alike]][depth] == list[depth]) ++alike;
      define_branch(lists, branch.first(alike), depth, trunk, outputs);
    }
    branch = branch.subspan(alike);
  }
}

Literal Gates::disjunction(std::span<const Literal> inputs) {
  const Literal output = formula_.add_variable();
  define(-output, inputs, -1);
  return output;
}

void Gates::define(Literal output, std::span<const Literal> inputs, Literal sign) {
  check_size(formula_.clauses().item_count() + 3 * inputs.size() + 1);
  clause_.clear();
  for (const Literal input : inputs) {
    formula_.add_clause({sign * input, -output});
    clause_.push_back(-sign * input);
  }
  clause_.push_back(output);
  formula_.add_clause(clause_);
}

}  // namespace heft
