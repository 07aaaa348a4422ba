// What is known about a model's variables, by name.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "heft/model.hpp"

namespace heft {

struct Observation {
  std::string variable;
  std::string state;
  bool operator==(const Observation&) const = default;
};

/// Soft evidence: each world's weight is multiplied by the value for the variable's state in it.
struct Likelihood {
  std::string variable;
  std::vector<double> values;
};

struct Evidence {
  std::vector<Observation> given;
  std::vector<Likelihood> likelihoods;
};

/// Reads `VARIABLE=STATE`. Names may hold `=`, so the text is split where both halves are names in
/// the model. Throws InputError if there is no such place, or more than one.
Observation parse_observation(const Model& model, std::string_view text);

}  // namespace heft
