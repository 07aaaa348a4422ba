// heft infer for a CSV of evidence: one answer for each row, written as it comes.
#pragma once

#include "tools/request.hpp"

namespace heft::tools {

/// `request.rows_path` must be set.
Exit infer_rows(Request& request);

}  // namespace heft::tools
