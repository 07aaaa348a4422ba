// The full table of a noisy-MAX node.
#pragma once

#include <cstddef>
#include <vector>

namespace heft {

/// Each cause, on its own, would put the child in a state drawn from one of its rows: the row for
/// its own state. The child takes the strongest of those states, which is the first. A leak is a
/// cause with one state. In the result the child changes fastest, and then the last cause.
std::vector<double> noisy_max_table(const std::vector<std::vector<double>>& causes,
                                    std::size_t child_states);

}  // namespace heft
