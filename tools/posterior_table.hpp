// Marginals as a table with bars, followed by what they guarantee in plain words.
#pragma once

#include "core/formats/output_file.hpp"
#include "heft/results.hpp"

namespace heft::tools {

void write_posterior_table(OutputFile& out, const InferResult& result, const Evidence& evidence);

}  // namespace heft::tools
