// The methods behind `sample`.
#pragma once

#include <functional>

#include "heft/results.hpp"
#include "planner/job.hpp"

namespace heft {

struct SampleRequest {
  std::size_t count = 1;
  bool uniform = false;
  bool multisample = false;
};

/// Gets rows of the model's shown variables, in order.
using RowSink = std::function<void(std::span<const State> states, std::size_t rows)>;

/// Each sets the guarantee and the number of rows, which a limit may leave short of the request.
SampleResult sample_by_hashing(const Job& job, const SampleRequest& request, const RowSink& sink);

}  // namespace heft
