// The options, declared once for every face.
#pragma once

#include <cstdint>

#include "heft/options.hpp"

namespace heft {

enum class Question : std::uint8_t { count, sample, infer };

/// Throws UsageError for a value out of its range, or a method that does not answer `question`.
void validate(const Options& options, Question question);

}  // namespace heft
