// The UAI competition's models. They have no names, so names are dropped only on request.
#include <fmt/format.h>

#include "core/formats/network_writers.hpp"
#include "core/formats/text.hpp"
#include "heft/errors.hpp"

namespace heft {
namespace {

void require_numbers_as_names(const Network& network) {
  const auto refuse = [](const std::string& what) {
    throw InputError(fmt::format(
        "UAI has no names, so it cannot hold {}; --drop-names numbers variables and states from 0",
        what));
  };
  for (Variable variable = 0; variable < network.variable_count(); ++variable) {
    const std::string& name = network.name(variable);
    if (name != std::to_string(variable)) refuse("the variable " + excerpt(name));
    const std::vector<std::string>& states = network.states(variable);
    for (std::size_t state = 0; state < states.size(); ++state) {
      if (states[state] == std::to_string(state)) continue;
      refuse(fmt::format("the state {} of {}", excerpt(states[state]), excerpt(name)));
    }
  }
}

}  // namespace

void write_uai(const Network& network, bool drop_names, OutputFile& file) {
  const std::size_t variables = network.variable_count();
  if (variables == 0) throw InputError("UAI cannot hold a network with no variables");
  if (!drop_names) require_numbers_as_names(network);
  // Readers of BAYES files may take the nth table for that of the nth variable.
  const auto factor = [&](std::size_t index) -> const Factor& {
    return network.is_bayesian() ? network.table(static_cast<Variable>(index))
                                 : network.factors()[index];
  };
  const std::size_t factors = network.factors().size();

  file.write(fmt::format("{}\n{}", network.is_bayesian() ? "BAYES" : "MARKOV", variables));
  for (Variable variable = 0; variable < variables; ++variable) {
    file.write(fmt::format("{}{}", variable == 0 ? '\n' : ' ', network.states(variable).size()));
  }
  file.write(fmt::format("\n{}\n", factors));
  for (std::size_t index = 0; index < factors; ++index) {
    const std::vector<Variable>& scope = factor(index).scope;
    file.write(fmt::format("{} {}\n", scope.size(), fmt::join(scope, " ")));
  }
  for (std::size_t index = 0; index < factors; ++index) {
    file.write(fmt::format("\n{}\n", factor(index).values.size()));
    for (RowCursor row(network, factor(index)); !row.at_end(); row.next()) {
      write_numbers(row.values(), " ", file);
      file.write("\n");
    }
  }
}

}  // namespace heft
