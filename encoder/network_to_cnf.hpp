// The encoder as the library itself calls it.
#pragma once

#include "core/model/findings.hpp"
#include "heft/encoding.hpp"

namespace heft {

EncodedNetwork encode(const Network& network, const Findings& findings, Encoding encoding);

}  // namespace heft
