// The flags that several subcommands share, and the models, evidence and options that they name.
#pragma once

#include <string>

#include "core/model/option_table.hpp"
#include "heft/evidence.hpp"
#include "heft/model.hpp"
#include "tools/command.hpp"
#include "tools/console.hpp"

namespace heft::tools {

inline constexpr Operand kModelOperand{"MODEL", "A network or a formula; - is standard input"};

FlagGroup input_flags();
FlagGroup output_flags();
/// The part of the option table that applies to `question`.
FlagGroup option_flags(Question question);
/// The methods that answer `question`, as a section of help.
std::string method_help(Question question);

/// Also passes on the reader's notices.
Model read_model(const std::string& path, const Arguments& arguments, Console& console);
Evidence read_evidence(const Model& model, const Arguments& arguments);
/// Those of the option table, checked.
Options read_options(const Arguments& arguments, Question question);
/// `-` unless `--output` is given.
std::string output_path(const Arguments& arguments);

}  // namespace heft::tools
