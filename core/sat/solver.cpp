#include "core/sat/solver.hpp"

#include <algorithm>

namespace heft {

Solver::Solver(std::size_t variables, const Clauses& clauses, const Budget& budget)
    : propagator_(variables, clauses), budget_(&budget), activity_(variables), phases_(variables) {
  for (Variable variable = 0; variable < variables; ++variable) activity_.insert(variable);
}

void Solver::backtrack(std::uint32_t level) {
  if (propagator_.level() <= level) return;
  for (const Lit lit : propagator_.trail_from(level + 1)) {
    phases_[lit.variable()] = lit.value();
    activity_.insert(lit.variable());
  }
  propagator_.backtrack(level);
}

void Solver::add_clause(std::span<const Lit> clause) {
  backtrack(0);
  propagator_.add_clause(clause);
}

void Solver::learn_from_conflict(std::uint32_t assumption_levels) {
  constexpr double kDecay = 0.93;
  constexpr double kRescaleAt = 1e100;
  const Propagator::Lesson& lesson = propagator_.analyse();
  for (const Variable variable : lesson.involved)
    activity_.update(variable, activity_.key(variable) + bump_);
  if ((bump_ /= kDecay) > kRescaleAt) {
    activity_.scale_keys(1 / kRescaleAt);
    bump_ /= kRescaleAt;
  }
  recent_glue_ += (lesson.glue - recent_glue_) / 32;
  usual_glue_ += (lesson.glue - usual_glue_) / 1024;
  ++conflicts_since_restart_;
  // Jumping back through many assumptions would mean propagating them all again. Stopping short
  // only loses an implication later, since the clause is still watched.
  const std::uint32_t floor =
      lesson.clause.size() == 1 ? 0 : std::min(assumption_levels, propagator_.level() - 1);
  backtrack(std::max(lesson.level, floor));
  propagator_.learn();
}

bool Solver::decide() {
  if (propagator_.trail().size() == propagator_.variable_count()) return false;
  Variable variable = activity_.pop();
  while (propagator_.is_assigned(variable)) variable = activity_.pop();
  propagator_.open_level();
  propagator_.assume(Lit::of(variable, phases_[variable]));
  return true;
}

Verdict Solver::solve(std::span<const Lit> assumptions, std::uint64_t max_conflicts) {
  constexpr std::uint64_t kPollInterval = 1 << 16;
  constexpr std::uint64_t kShortestRun = 30;
  const auto shared = std::ranges::mismatch(assumptions, assumptions_).in1 - assumptions.begin();
  backtrack(static_cast<std::uint32_t>(shared));
  assumptions_.resize(static_cast<std::size_t>(shared));
  assumptions_.insert(assumptions_.end(), assumptions.begin() + shared, assumptions.end());
  const auto assumption_levels = static_cast<std::uint32_t>(assumptions.size());

  for (std::uint64_t conflicts = 0; !propagator_.is_refuted();) {
    if (work() >= next_poll_) {
      next_poll_ = work() + kPollInterval;
      budget_->poll();
    }
    if (!propagator_.propagate()) {
      if (propagator_.level() > 0) learn_from_conflict(assumption_levels);
      ++conflicts;
    } else if (propagator_.level() < assumption_levels) {
      failed_ = assumptions[propagator_.level()];
      if (propagator_.is_false(failed_)) return Verdict::unsatisfiable;
      propagator_.open_level();
      if (!propagator_.is_true(failed_)) propagator_.assume(failed_);
    } else if (conflicts > max_conflicts) {
      return Verdict::unknown;
    } else if (conflicts_since_restart_ >= kShortestRun && recent_glue_ > 1.1 * usual_glue_) {
      conflicts_since_restart_ = 0;
      backtrack(assumption_levels);
    } else if (propagator_.learnt_count() > learnt_limit_) {
      propagator_.forget();
      learnt_limit_ += 300;
    } else if (!decide()) {
      return Verdict::satisfiable;
    }
  }
  return Verdict::unsatisfiable;
}

std::vector<Lit> Solver::failed_assumptions() {
  if (propagator_.is_refuted()) return {};
  std::vector<Lit> failed = propagator_.decisions_behind(~failed_);
  failed.push_back(failed_);
  return failed;
}

}  // namespace heft
