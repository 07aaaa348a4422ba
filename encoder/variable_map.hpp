// The comments of a saved encoding that say which literal stands for which state.
#pragma once

#include <string>
#include <vector>

#include "core/formats/input.hpp"
#include "heft/encoding.hpp"

namespace heft {

std::string write_variable_map(const std::vector<EncodedVariable>& variables);
/// `highest` is the formula's last variable.
std::vector<EncodedVariable> read_variable_map(const Input& input, Literal highest);

}  // namespace heft
