// The methods behind `infer`. Each fills in the marginals that `result` has been laid out for.
#pragma once

#include "heft/results.hpp"
#include "planner/job.hpp"

namespace heft {

void infer_by_hashing(const Job& job, InferResult& result);
void infer_by_uniform_samples(const Job& job, InferResult& result);
void infer_by_weightmc(const Job& job, InferResult& result);

/// The samples asked for, or else as many independent ones as keep every marginal within the
/// tolerance at confidence 1 - delta, by the normal approximation.
std::size_t sample_budget(const Options& options, const Marginals& marginals);

}  // namespace heft
