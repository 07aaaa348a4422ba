// Evidence with its names looked up, which is the form that encoders and engines take.
#pragma once

#include <vector>

#include "heft/evidence.hpp"

namespace heft {

struct Findings {
  struct Hard {
    Variable variable;
    State state;
  };
  struct Soft {
    Variable variable;
    std::vector<double> values;
  };

  /// A variable may stand more than once; two different states make the evidence impossible.
  std::vector<Hard> hard;
  std::vector<Soft> soft;

  bool empty() const { return hard.empty() && soft.empty(); }
};

/// Throws InputError for an unknown name or a malformed likelihood.
Findings resolve(const Model& model, const Evidence& evidence);

}  // namespace heft
