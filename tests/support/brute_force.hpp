// The independent reference: every assignment is tried.
#pragma once

#include <map>
#include <vector>

#include "heft/evidence.hpp"
#include "heft/model.hpp"

namespace heft::test {

struct Truth {
  /// Each solution of non-zero weight, as the states of the shown variables.
  std::map<std::vector<State>, double> weights;
  double total = 0;

  /// The posterior probability that the shown variable in `column` has `state`.
  double marginal(std::size_t column, State state) const;
};

Truth brute_force(const Model& model, const Evidence& evidence = {});

}  // namespace heft::test
