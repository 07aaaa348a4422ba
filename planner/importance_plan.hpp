// Sets up importance sampling for a model.
#pragma once

#include <memory>

#include "montecarlo/importance.hpp"
#include "planner/job.hpp"

namespace heft {

/// It needs tables, so nothing may be projected away.
bool suits_importance(const Job& job);

/// Whether `auto` takes it before hashing for marginals and samples. Without weights, hashing does
/// not suffer from the dead ends that importance sampling meets.
bool auto_prefers_importance(const Job& job);

/// Throws UsageError if it does not suit the job.
std::unique_ptr<ImportanceSampler> plan_importance(const Job& job, Question question,
                                                   bool uniform = false);

}  // namespace heft
