#include "core/sat/gates.hpp"

#include <algorithm>
#include <bit>

namespace heft {

std::optional<std::uint64_t> GateFinder::find(Variable variable,
                                              std::span<const std::span<const Lit>> clauses) {
  constexpr int kMostBranches = 40;
  clauses_.clear();
  for (const auto clause : clauses.first(std::min(clauses.size(), kMost))) {
    Masks& masks = clauses_.emplace_back();
    for (const Lit lit : clause) {
      if (lit.variable() == variable) continue;
      std::uint8_t& bit = bits_[lit.variable()];
      if (bit == kUnused && neighbours_.size() < kMost) {
        bit = static_cast<std::uint8_t>(neighbours_.size());
        neighbours_.push_back(lit.variable());
      }
      if (bit == kUnused) {
        masks = {1, 1};  // A tautology, which no refutation will use.
        break;
      }
      (lit.value() ? masks.positive : masks.negative) |= std::uint64_t{1} << bit;
    }
    work_ += clause.size();
  }
  for (const Variable neighbour : neighbours_) bits_[neighbour] = kUnused;
  neighbours_.clear();
  branches_left_ = kMostBranches;
  return refute({});
}

std::optional<std::uint64_t> GateFinder::refute(Masks assigned) {
  std::uint64_t shortest = 0;
  for (bool has_changed = true; has_changed;) {
    has_changed = false;
    shortest = 0;
    work_ += clauses_.size();
    for (std::size_t i = 0; i < clauses_.size(); ++i) {
      const auto [positive, negative] = clauses_[i];
      if (((positive & assigned.positive) | (negative & assigned.negative) |
           (positive & negative)) != 0)
        continue;
      const std::uint64_t open = (positive | negative) & ~(assigned.positive | assigned.negative);
      if (std::popcount(open) > 1) {
        if (shortest == 0 || std::popcount(open) < std::popcount(shortest)) shortest = open;
        continue;
      }
      std::uint64_t reason = std::uint64_t{1} << i;
      for (std::uint64_t rest = (positive | negative) & ~open; rest != 0; rest &= rest - 1)
        reason |= reasons_[std::countr_zero(rest)];
      if (open == 0) return reason;
      reasons_[std::countr_zero(open)] = reason;
      assigned.positive |= open & positive;
      assigned.negative |= open & negative;
      has_changed = true;
    }
  }
  if (shortest == 0 || --branches_left_ < 0) return std::nullopt;
  const std::uint64_t bit = shortest & -shortest;
  reasons_[std::countr_zero(bit)] = 0;
  const auto one = refute({assigned.positive | bit, assigned.negative});
  if (!one) return std::nullopt;
  const auto other = refute({assigned.positive, assigned.negative | bit});
  return other ? std::optional(*one | *other) : std::nullopt;
}

void mark_gate_outputs(const Clauses& clauses, const std::vector<bool>& is_candidate,
                       std::vector<bool>& is_marked) {
  const auto occurrences = Lists<std::uint32_t>::grouped(is_marked.size(), [&](auto add) {
    for (std::uint32_t c = 0; c < clauses.size(); ++c) {
      for (const Lit lit : clauses[c]) add(lit.variable(), c);
    }
  });
  // A clause becomes usable for a variable once all of its other variables are marked.
  std::vector<std::uint32_t> unmarked(clauses.size());
  std::vector<std::vector<std::span<const Lit>>> usable(is_marked.size());
  std::vector<Variable> waiting;
  const auto offer = [&](std::uint32_t c) {
    const Variable last = std::ranges::find_if(clauses[c], [&](Lit lit) {
                            return !is_marked[lit.variable()];
                          })->variable();
    if (!is_candidate[last] || usable[last].size() == GateFinder::kMost) return;
    usable[last].push_back(clauses[c]);
    if (waiting.empty() || waiting.back() != last) waiting.push_back(last);
  };
  for (std::uint32_t c = 0; c < clauses.size(); ++c) {
    for (const Lit lit : clauses[c]) unmarked[c] += is_marked[lit.variable()] ? 0 : 1;
    if (unmarked[c] == 1) offer(c);
  }
  GateFinder finder(is_marked.size());
  while (!waiting.empty()) {
    const Variable variable = waiting.back();
    waiting.pop_back();
    if (is_marked[variable] || !finder.find(variable, usable[variable])) continue;
    is_marked[variable] = true;
    for (const std::uint32_t c : occurrences[variable]) {
      if (--unmarked[c] == 1) offer(c);
    }
  }
}

}  // namespace heft
