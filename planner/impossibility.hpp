// Why nothing has a weight above zero. SAT decides this, so rare evidence is never mistaken for
// impossible evidence.
#pragma once

#include "planner/job.hpp"

namespace heft {

/// Whether the model has a solution under the evidence. For a formula, one of weight zero will do.
bool is_satisfiable(const Job& job);

/// Whether some solution has a weight above zero.
bool has_weight(const Job& job);

/// For a job whose total weight is zero: an error that names a minimal set of conflicting findings.
ImpossibleError explain_impossibility(const Job& job);

}  // namespace heft
