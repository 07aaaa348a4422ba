#include "planner/job.hpp"

#include <fmt/format.h>

namespace heft {

Job::Job(const PreparedModel& prepared, const Options& given, Question question)
    : preparation(prepared.preparation()), model(prepared.model()), options(given), budget(given) {
  validate(options, question);
  findings = resolve(model, options.evidence);
}

void Job::refuse_negative_weights() const {
  const Formula* formula = model.formula();
  if (formula == nullptr || !formula->is_weighted()) return;
  for (const Literal variable : formula->shown_variables()) {
    for (const Literal literal : {variable, -variable}) {
      const Number& weight = formula->weight(literal);
      if (!weight.rounded().is_negative()) continue;
      const std::string cause =
          fmt::format("literal {} has the negative weight {}, which only an exact count can take",
                      literal, weight.to_string());
      throw model.source().file.empty() ? InputError(cause)
                                        : InputError(model.source().file, 0, cause);
    }
  }
}

void Job::finish(Result& result) const {
  result.seed = options.seed;
  result.seconds = budget.seconds();
}

}  // namespace heft
