#include "tests/support/random_models.hpp"

#include <algorithm>
#include <numeric>

namespace heft::test {
namespace {

std::vector<Variable> distinct_below(Random& random, std::size_t bound, std::size_t count) {
  std::vector<Variable> all(bound);
  std::iota(all.begin(), all.end(), 0);
  count = std::min(count, bound);
  for (std::size_t i = 0; i < count; ++i) std::swap(all[i], all[i + random.below(bound - i)]);
  all.resize(count);
  return all;
}

std::vector<Literal> random_literals(Random& random, int variables, std::size_t count) {
  std::vector<Literal> literals;
  for (const Variable v : distinct_below(random, static_cast<std::size_t>(variables), count)) {
    literals.push_back(static_cast<Literal>(v + 1) * (random.coin() ? 1 : -1));
  }
  return literals;
}

void append_row(Random& random, std::size_t width, double determinism,
                std::vector<double>& values) {
  std::vector<double> row(width);
  if (random.uniform() < determinism) {
    row[random.below(width)] = 1;
  } else {
    // Few distinct values, so that tables have equal entries and equal rows as real ones do.
    for (double& value : row) value = static_cast<double>(1 << random.below(5));
  }
  const double sum = std::accumulate(row.begin(), row.end(), 0.0);
  for (const double value : row) values.push_back(value / sum);
}

}  // namespace

Formula random_formula(Random& random, const FormulaShape& shape) {
  Formula formula(shape.variables);
  for (int i = 0; i < shape.clauses; ++i) {
    formula.add_clause(random_literals(random, shape.variables, 2 + random.below(3)));
  }
  for (int i = 0; i < shape.xors; ++i) {
    formula.add_xor(random_literals(random, shape.variables, 2 + random.below(4)));
  }
  std::vector<Literal> shown;
  for (Literal variable = 1; variable <= shape.variables; ++variable) {
    if (random.below(4) != 0) shown.push_back(variable);
    if (!shape.weighted || random.below(4) == 0) continue;
    formula.set_weight(variable, std::exp2(-shape.spread * random.uniform()));
    formula.set_weight(-variable, std::exp2(-shape.spread * random.uniform()));
  }
  if (shape.projected) formula.set_projection(shown);
  return formula;
}

Network random_network(Random& random, const NetworkShape& shape) {
  Network network;
  for (int i = 0; i < shape.variables; ++i) {
    std::vector<std::string> states(2 +
                                    random.below(static_cast<std::uint64_t>(shape.max_states - 1)));
    for (std::size_t s = 0; s < states.size(); ++s) states[s] = 's' + std::to_string(s);
    const Variable child = network.add_variable('v' + std::to_string(i), states);
    std::vector<Variable> scope = distinct_below(
        random, child, random.below(static_cast<std::uint64_t>(shape.max_parents) + 1));
    std::vector<double> values;
    for (std::size_t row = network.table_size(scope); row > 0; --row) {
      append_row(random, states.size(), shape.determinism, values);
    }
    if (shape.markov) {
      for (double& value : values) value *= 5 * random.uniform();
      scope.push_back(child);
      network.add_factor(scope, values);
    } else {
      network.add_table(child, scope, values);
    }
  }
  return network;
}

Evidence random_evidence(Random& random, const Model& model, int count) {
  Evidence evidence;
  for (const Variable v :
       distinct_below(random, model.variable_count(), static_cast<std::size_t>(count))) {
    const auto state = static_cast<State>(random.below(model.state_count(v)));
    evidence.given.push_back({model.variable_name(v), std::string(model.state_name(v, state))});
  }
  return evidence;
}

}  // namespace heft::test
