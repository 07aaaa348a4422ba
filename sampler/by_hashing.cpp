#include <algorithm>
#include <cmath>

#include "hashing/hash_count.hpp"
#include "hashing/hash_sampler.hpp"
#include "hashing/threshold.hpp"
#include "planner/hash_space.hpp"
#include "planner/impossibility.hpp"
#include "sampler/methods.hpp"

namespace heft {
namespace {

enum Stream : std::uint8_t { for_counts, for_attempts, for_completions };

/// This many failures in a row mean that the count was one of the few that miss.
constexpr std::size_t kMostFailures = 100;
/// The most states that one wave of attempts, or a list of all solutions, may hold.
constexpr double kMostStates = 1 << 24;
constexpr double kMostAttempts = 1024;
/// Every attempt searches the cutset anew, so it is kept smaller than for a count.
constexpr std::size_t kSpareBits = 4;

class HashSampling {
 public:
  HashSampling(const Job& job, const SampleRequest& request)
      : job_(job),
        request_(request),
        epsilon_(job.options.epsilon.value_or(Options::kSampleEpsilon)),
        space_(make_space(
            job, job.findings,
            {.uniform = request.uniform,
             .needs_rows = true,
             .spare_bits = kSpareBits,
             .cells = static_cast<double>(request.count) / (request.multisample ? 32 : 1)})),
        most_rows_(kMostStates / static_cast<double>(space_->row_length + 32)) {
    result_.method = Method::hash;
  }

  SampleResult run(const RowSink& sink) {
    try {
      start();
      for (double attempts = 2; result_.rows < request_.count;
           attempts = std::min(2 * attempts, kMostAttempts)) {
        job_.budget.report("sampling",
                           static_cast<double>(result_.rows) / static_cast<double>(request_.count));
        const double wanted =
            std::min(most_rows_, static_cast<double>(request_.count - result_.rows));
        run_wave(static_cast<std::size_t>(std::min(attempts, std::ceil(wanted / sampler_->yield))),
                 sink);
        if (failures_ >= kMostFailures) start();
      }
    } catch (const LimitError& error) {
      if (result_.rows == 0) throw;
      result_.stopped_by = error.limit();
    }
    return result_;
  }

 private:
  std::uint64_t seed_of(Stream stream, std::uint64_t index) const {
    return derive_seed(derive_seed(job_.options.seed, stream), index);
  }

  /// Counts, and picks the sampler for that count.
  void start() {
    failures_ = 0;
    // A closer count makes fewer attempts fail, which pays when many samples are wanted.
    Rounds rounds = plan_rounds(Options::kCountEpsilon, job_.options.delta);
    rounds.target = std::max(rounds.target, std::min<std::size_t>(request_.count / 16, 1024));
    const HashCount counted =
        hash_count(*space_, rounds, seed_of(for_counts, next_attempt_), job_.budget);
    if (counted.stopped_by != Limit::none)
      throw LimitError(counted.stopped_by, "stopped before the first sample");
    if (counted.total.is_zero()) throw explain_impossibility(job_);

    // UniGen returns a quarter of each cell at best, where the other sampler can return all of it.
    const bool is_unigen = !space_->is_weighted() && epsilon_ > kUniGenSmallestEpsilon &&
                           (request_.as_unigen || !request_.multisample);
    // Listing a model pays if it has no more solutions than the samples would take tries. Listing a
    // cutset would make this an exact method.
    const std::size_t worth_listing =
        space_->has_summed_part
            ? 0
            : static_cast<std::size_t>(std::min(
                  static_cast<double>(request_.count) * std::max(1.0, 1 / epsilon_), most_rows_));
    const std::size_t few =
        std::max(is_unigen ? unigen_largest_cell(epsilon_) : SpaceRequest().cell, worth_listing);
    if (space_->is_weighted() || counted.total <= 2 * static_cast<double>(few)) {
      if (auto all = all_solutions(*space_, few, job_.budget)) {
        sampler_ = make_list_sampler(std::move(*all));
        result_.guarantee = Guarantee::exact;
        return;
      }
    }
    result_.guarantee = Guarantee::pac;
    result_.epsilon = epsilon_;
    result_.delta = job_.options.delta;
    result_.independent = !request_.multisample;
    const Weight upper_bound = counted.total * (1 + epsilon_of(rounds, job_.options.delta));
    sampler_ = is_unigen
                   ? make_unigen(*space_, counted.total, epsilon_, request_.multisample)
                   : make_threshold_sampler(*space_, upper_bound, epsilon_, request_.multisample);
  }

  void run_wave(std::size_t attempts, const RowSink& sink) {
    std::vector<std::vector<Solution>> drawn(attempts);
    job_.budget.parallel_for(attempts, [&](std::size_t i) {
      sampler_->attempt(seed_of(for_attempts, next_attempt_ + i), job_.budget, drawn[i]);
    });
    next_attempt_ += attempts;
    std::vector<const Solution*> solutions;
    for (const auto& some : drawn) {
      failures_ = some.empty() ? failures_ + 1 : 0;
      for (const Solution& solution : some) solutions.push_back(&solution);
    }
    solutions.resize(std::min(solutions.size(), request_.count - result_.rows));
    if (solutions.empty()) return;
    std::vector<State> rows(solutions.size() * space_->row_length);
    Random random(seed_of(for_completions, next_attempt_));
    space_->complete(solutions, random, rows.data());
    sink(rows, solutions.size());
    result_.rows += solutions.size();
  }

  const Job& job_;
  const SampleRequest& request_;
  double epsilon_;
  std::unique_ptr<Space> space_;
  double most_rows_;
  std::unique_ptr<HashSampler> sampler_;
  std::uint64_t next_attempt_ = 0;
  std::size_t failures_ = 0;
  SampleResult result_;
};

}  // namespace

SampleResult sample_by_hashing(const Job& job, const SampleRequest& request, const RowSink& sink) {
  return HashSampling(job, request).run(sink);
}

}  // namespace heft
