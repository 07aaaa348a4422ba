// From the words of a command line to a subcommand and its arguments.
#pragma once

#include <optional>

#include "tools/command.hpp"

namespace heft::tools {

struct Invocation {
  Exit (*run)(const Arguments&);
  Arguments arguments;
};

/// Empty if the words asked for help or the version, which is then printed. Throws UsageError.
std::optional<Invocation> parse_command_line(int argc, const char* const* argv);

}  // namespace heft::tools
