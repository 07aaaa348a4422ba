// Posteriors as JSON. The text between the numbers is made once, since a batch repeats it on every
// line.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "heft/results.hpp"
#include "tools/json_writer.hpp"

namespace heft::tools {

class PosteriorJson {
 public:
  PosteriorJson(const Model& model, std::span<const Variable> variables);

  /// Every member of the answer. Its marginals must be of the variables given above.
  void write_members(JsonWriter& json, const InferResult& result);

 private:
  /// Writes `numbers`, which are laid out as the probabilities are, as {variable: {state: number}}.
  void write_by_state(JsonWriter& json, std::string_view name, std::span<const double> numbers);

  /// What comes before each number.
  std::vector<std::string> labels_;
  std::string text_;
};

}  // namespace heft::tools
