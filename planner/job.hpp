// One question being answered: everything that a method needs, in one place.
#pragma once

#include "core/model/budget.hpp"
#include "core/model/findings.hpp"
#include "core/model/option_table.hpp"
#include "heft/questions.hpp"

namespace heft {

struct Job {
  /// Checks the options and looks up the evidence.
  Job(const PreparedModel& prepared, const Options& given, Question question);

  /// Throws InputError if a literal has a negative weight, which only exact counts can take.
  void refuse_negative_weights() const;
  /// Fills in what every answer has.
  void finish(Result& result) const;

  Preparation& preparation;
  const Model& model;
  const Options& options;
  Budget budget;
  Findings findings;
};

}  // namespace heft
