// One question being answered: everything that a method needs, in one place.
#pragma once

#include <unordered_map>
#include <vector>

#include "core/model/budget.hpp"
#include "core/model/findings.hpp"
#include "core/model/option_table.hpp"
#include "core/sat/cnf.hpp"
#include "heft/questions.hpp"

namespace heft {

/// The planner counts all work in table entries. One step of a search takes about as long as this
/// many.
inline constexpr double kEntriesPerStep = 15;

struct Job {
  /// Checks the options and looks up the evidence.
  Job(const PreparedModel& prepared, const Options& given, Question question);

  /// For a formula: a literal's weight in this query, without likelihoods.
  const Number& weight(Literal literal) const;
  /// Whether the model is a formula that has weights, of its own, from the options or as
  /// likelihoods.
  bool is_weighted_formula() const;
  /// For a formula: it with this query's weights, under `evidence`.
  Cnf cnf(const Findings& evidence) const;
  Cnf cnf() const { return cnf(findings); }

  /// The most table entries, or their worth in other work, that `auto` gives to an exact method: a
  /// minute or two of them, or what a timeout leaves room for. It goes by the option and not by the
  /// clock, so that choices repeat.
  double affordable_entries() const;

  bool has_negative_weights() const { return negative_literal() != 0; }
  /// Throws InputError if a literal has a negative weight, which only exact counts can take.
  void refuse_negative_weights() const;
  /// Fills in what every answer has.
  void finish(Result& result) const;

  Preparation& preparation;
  const Model& model;
  const Options& options;
  Budget budget;
  Findings findings;

 private:
  /// 0 if there is none.
  Literal negative_literal() const;

  std::unordered_map<Literal, const Number*> new_weights_;
};

/// The weights of `job.cnf()` before rounding, by the code of the literal.
std::vector<Number> exact_weights(const Job& job);

}  // namespace heft
