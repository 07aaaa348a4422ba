// Marginals and their joint as tables with bars, followed by what they guarantee in plain words.
#pragma once

#include "core/formats/output_file.hpp"
#include "heft/results.hpp"

namespace heft::tools {

inline bool has_joint(const InferResult& result) {
  return !result.joint.empty() && !result.marginals.variables.empty();
}

/// Moves `states` on to the next entry of `result.joint`, and returns the first place that changed.
std::size_t next_joint_state(const InferResult& result, std::span<State> states);

void write_posterior_table(OutputFile& out, const InferResult& result, const Evidence& evidence);

}  // namespace heft::tools
