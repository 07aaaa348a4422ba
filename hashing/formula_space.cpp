#include "hashing/formula_space.hpp"

#include <algorithm>

#include "core/sat/propagator.hpp"
#include "hashing/clause_search.hpp"
#include "hashing/solver_search.hpp"

namespace heft {

FormulaSpace::FormulaSpace(Cnf formula, std::span<const Variable> candidates)
    : cnf(std::move(formula)), xors(cnf.xors) {
  forbid_zero_weights(cnf);
  expand_xors(cnf);
  const Propagator units(cnf.variable_count(), cnf.clauses);
  penalties.resize(cnf.weights.size());
  for (Variable variable = 0; variable < cnf.variable_count(); ++variable) {
    if (!cnf.is_shown[variable]) continue;
    shown.push_back(variable);
    Lit heavy = Lit::of(variable, true);
    if (units.is_assigned(variable) ? units.is_false(heavy)
                                    : cnf.weights[heavy.code] < cnf.weights[(~heavy).code]) {
      heavy = ~heavy;
    }
    const Lit light = ~heavy;
    scale *= cnf.weights[heavy.code];
    const bool is_light =
        !units.is_refuted() && !units.is_assigned(variable) && cnf.is_weighted(variable);
    cnf.weights[light.code] = is_light ? cnf.weights[light.code] / cnf.weights[heavy.code] : 1;
    cnf.weights[heavy.code] = 1;
    if (!is_light) continue;
    light_literals.push_back(light);
    penalties[light.code] = -cnf.weights[light.code].log2();
    log2_lightest -= penalties[light.code];
  }
  if (units.is_refuted()) scale = 0;
  std::ranges::copy_if(candidates, std::back_inserter(support),
                       [&](Variable v) { return !units.is_assigned(v); });
  bits = support.size();
  row_length = shown.size();
}

std::string_view FormulaSpace::name() const {
  return enumerator == Enumerator::direct ? "direct search over clauses" : "CryptoMiniSat";
}

std::unique_ptr<CellSearch> FormulaSpace::search(XorHash hash, const Budget& budget) const {
  return enumerator == Enumerator::direct ? search_clauses(*this, std::move(hash), budget)
                                          : search_with_solver(*this, std::move(hash), budget);
}

void FormulaSpace::complete(std::span<const Solution* const> solutions, Random& random,
                            State* rows) const {
  for (const Solution* solution : solutions) {
    if (decoder_) {
      decoder_(solution->states, random, rows);
    } else {
      std::ranges::copy(solution->states, rows);
    }
    rows += row_length;
  }
}

}  // namespace heft
