// One reader for each format. To add one, declare it here and give it a row in load.cpp.
#pragma once

#include "core/formats/input.hpp"
#include "heft/files.hpp"

namespace heft {

// `looks_like_*` judges by the opening of the text. `read_*` adds its dialect and notices to
// `source`, which already names the file and the format.

bool looks_like_bif(const Input& input);
Model read_bif(const Input& input, const LoadOptions& options, Source source);

bool looks_like_cnf(const Input& input);
Model read_cnf(const Input& input, const LoadOptions& options, Source source);

}  // namespace heft
