// Sets up importance sampling for a model.
#pragma once

#include <memory>

#include "montecarlo/importance.hpp"
#include "planner/job.hpp"

namespace heft {

/// It needs tables, so nothing may be projected away.
bool suits_importance(const Job& job);

/// Throws UsageError if it does not suit the job.
std::unique_ptr<ImportanceSampler> plan_importance(const Job& job, Question question,
                                                   bool uniform = false);

}  // namespace heft
