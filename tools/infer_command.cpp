// heft infer: posterior marginals, as a table for people or as JSON.
#include "heft/questions.hpp"
#include "tools/posterior_table.hpp"
#include "tools/request.hpp"

namespace heft::tools {
namespace {

constexpr std::string_view kExamples = R"(Examples:
  heft infer greenhouse.bif -g Leaves=wilted                every posterior
  heft infer greenhouse.bif --evidence seen.json -q Pump    one of them
  heft infer greenhouse.bif -m uniform -n 3000 --json       by a chosen method, for a script)";

/// Writes `numbers`, which are laid out as the probabilities are, as {variable: {state: number}}.
void write_by_state(JsonWriter& json, std::string_view name, const InferResult& result,
                    const std::vector<double>& numbers) {
  const Marginals& marginals = result.marginals;
  json.open(name);
  for (std::size_t index = 0; index < marginals.variables.size(); ++index) {
    const Variable variable = marginals.variables[index];
    json.open(result.model.variable_name(variable));
    for (std::size_t state = 0; state < marginals[index].size(); ++state) {
      json.member(result.model.state_name(variable, static_cast<State>(state)),
                  numbers[marginals.offsets[index] + state]);
    }
    json.close();
  }
  json.close();
}

void write_json(OutputFile& out, const InferResult& result) {
  JsonWriter json(out);
  write_by_state(json, "marginals", result, result.marginals.probabilities);
  if (!result.marginals.standard_errors.empty()) {
    write_by_state(json, "standard_errors", result, result.marginals.standard_errors);
  }
  if (result.guarantee != Guarantee::exact) {
    json.member("samples", result.samples);
    json.member("effective_samples", result.effective_samples);
  }
  // The logarithm of zero is not finite, so it is written as null.
  json.member("log10_evidence", result.evidence_weight.value_or(0).log10());
  write_common_members(json, result);
  json.close();
}

Exit run(const Arguments& arguments) {
  Request request(arguments, Question::infer);
  const InferResult result = infer(request.model, request.options);
  request.console.end_progress();
  if (request.wants_json) {
    write_json(request.out, result);
  } else {
    write_posterior_table(request.out, result, request.options.evidence);
  }
  return request.finish(result);
}

}  // namespace

Command infer_command() {
  return question_command(Question::infer, "The posterior of each variable, given the evidence",
                          kExamples, run);
}

}  // namespace heft::tools
