// Formulas in the format of the Model Counting Competition.
#pragma once

#include <string_view>

#include "core/formats/output_file.hpp"
#include "heft/formula.hpp"

namespace heft {

/// `comments` are whole lines, which go after the header.
void write_cnf(const Formula& formula, std::string_view comments, OutputFile& file);

}  // namespace heft
