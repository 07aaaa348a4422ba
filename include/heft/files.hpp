// Models and evidence from files. A path of `-` is standard input, and any input may be gzipped.
// Bad input throws InputError with the file, the line and the cause.
#pragma once

#include <string>
#include <string_view>

#include "heft/evidence.hpp"
#include "heft/model.hpp"

namespace heft {

struct LoadOptions {
  /// `bif` or `cnf`. Empty takes it from the file's extension, or failing that from its content.
  std::string format;
  /// How to read `w` lines in a CNF where the file leaves that open. Empty means as the file shows.
  std::string dialect;
};

Model load(const std::string& path, const LoadOptions& options = {});
/// As `load`, from text in memory. `name` stands for the file in messages.
Model parse(std::string_view text, const LoadOptions& options = {},
            const std::string& name = "<text>");

/// Reads a JSON object of `variable: state`, and checks its names against the model.
Evidence load_evidence(const std::string& path, const Model& model);

}  // namespace heft
