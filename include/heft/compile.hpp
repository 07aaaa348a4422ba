// Compiling a model to a circuit, so that later questions take one pass over it.
#pragma once

#include <cstddef>
#include <memory>
#include <string>

#include "heft/questions.hpp"

namespace heft {

struct CompiledModel;

struct CompileResult : Result {
  /// The size of the circuit.
  std::size_t decisions = 0;
  std::shared_ptr<const CompiledModel> compiled;
};

/// Compiles a formula, or a network's compact encoding, to a decision-DNNF, and keeps that in
/// `prepared`: `count`, `infer` and `sample` then use it under any weights and evidence. Evidence
/// in `options` becomes part of the circuit, which is then only returned.
CompileResult compile(const PreparedModel& prepared, const Options& options = {});

/// Writes d4's text format; gzipped if `path` ends in `.gz`, and to standard output if it is `-`.
void save(const CompileResult& result, const std::string& path);

}  // namespace heft
