// A model as a product of tables, which is the form that all table engines take.
#pragma once

#include <vector>

#include "core/tables/table.hpp"
#include "heft/lists.hpp"

namespace heft {

/// Which variables share a table. A variable of size 1 is in no scope, and is passed over.
struct Structure {
  Sizes sizes;
  Lists<Variable> scopes;
  bool operator==(const Structure&) const = default;
};

struct FactorGraph {
  Sizes sizes;
  std::vector<Table> tables;
  /// Multiplies every world's weight. Zero if the model is known to have no solution.
  Weight constant = 1;

  Structure structure() const {
    Structure structure{sizes, {}};
    for (const Table& table : tables) structure.scopes.push_back(table.scope());
    return structure;
  }
};

/// A model's factor graph, without the states that are known to be impossible.
struct ReducedModel {
  /// It begins with the model's own variables, and may have more.
  FactorGraph graph;
  /// For each of the model's variables, the state that each of its states in the graph stands for.
  Lists<State> states;
};

}  // namespace heft
