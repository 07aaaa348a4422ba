// Small pieces of output. A name from a user's file stays text wherever it is written.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace heft::tools {

/// For a terminal: control characters become `\xNN`.
std::string printable(std::string_view text);

/// Quoted where CSV needs it. What a spreadsheet would run as a formula gets a leading apostrophe.
std::string csv_field(std::string_view text);

/// Fills `fraction` of `cells` columns, to the nearest eighth of one.
std::string bar(double fraction, std::size_t cells);

}  // namespace heft::tools
