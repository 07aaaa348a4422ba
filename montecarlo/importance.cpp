#include "montecarlo/importance.hpp"

#include <algorithm>
#include <cmath>

namespace heft {
namespace {

constexpr double kFirstEntries = 1 << 15;
constexpr double kGrowth = 16;
/// Each entry of a message has one that comes back down, and room is left for a table in the
/// making.
constexpr double kBytesPerEntry = 3 * sizeof(double);
/// The share of the next level's cost that is first spent drawing from this one.
constexpr double kDrawShare = 0.1;
/// With more parts to a bucket the bound is far off and its powers are slow, so a short try is not
/// made.
constexpr std::size_t kMostPartsToTry = 24;
/// The most states that the blocks of one wave hold.
constexpr std::size_t kWaveStates = std::size_t{1} << 21;

}  // namespace

ImportanceSampler::ImportanceSampler(ReducedModel model, std::span<const Variable> order,
                                     std::optional<std::vector<Variable>> shown, std::uint64_t seed,
                                     const Budget& budget)
    : model_(std::move(model)),
      buckets_(model_.graph, order),
      seed_(seed),
      budget_(budget),
      block_rows_(
          std::clamp<std::size_t>(kWaveStates / 4 / (model_.graph.sizes.size() + 1), 4, 256)) {
  if (shown) writer_.emplace(model_, *shown, order);
}

double ImportanceSampler::next_entries() const {
  // Draws index a table with 32 bits.
  const double most =
      std::min(0x1p27, static_cast<double>(budget_.memory_bytes()) / kBytesPerEntry);
  const double wanted = std::max(kFirstEntries, kGrowth * entries_);
  return wanted * 4 > most ? most : wanted;
}

void ImportanceSampler::release() {
  proposal_.reset();
  bounds_.reset();
}

void ImportanceSampler::build_level(ImportanceGoal& goal) {
  release();
  budget_.report("tightening the bound");
  entries_ = next_entries();
  bounds_ = std::make_unique<WeightedMiniBuckets>(buckets_, entries_);
  bounds_->tighten(budget_);
  proposal_ = std::make_unique<Proposal>(*bounds_, writer_.has_value());
  work_ += bounds_->work();
  level_draws_ = 0;
  ++levels_;
  budget_.log("the total weight is at most " + bounds_->bound().to_string(4) + ", by tables of " +
              Weight(entries_).to_string(2) + " entries");
  goal.begin(bounds_->bound(), bounds_->is_exact() || bounds_->bound().is_zero(),
             1 / (levels_ * (levels_ + 1)));
}

void ImportanceSampler::draw(ImportanceGoal& goal, std::size_t blocks) {
  const std::size_t length = writer_ ? writer_->row_length() : 0;
  std::vector<Weight> ratios(blocks * block_rows_);
  std::vector<State> rows(ratios.size() * length);
  budget_.parallel_for(blocks, [&](std::size_t block) {
    budget_.poll();
    Random random(seed_, blocks_ + block);
    Columns worlds(buckets_.size(), block_rows_);
    proposal_->draw(worlds, std::span(ratios).subspan(block * block_rows_, block_rows_), random);
    if (writer_) writer_->write(worlds, rows.data() + block * block_rows_ * length);
  });
  blocks_ += blocks;
  level_draws_ += static_cast<double>(ratios.size());
  work_ += static_cast<double>(ratios.size()) * proposal_->work_per_draw();
  goal.add(ratios, rows);
}

bool ImportanceSampler::run(ImportanceGoal& goal, double work_limit) {
  if (!proposal_ && std::isfinite(work_limit) &&
      WeightedMiniBuckets(buckets_, next_entries()).most_parts() > kMostPartsToTry) {
    return false;
  }
  if (!proposal_) build_level(goal);
  const double most_blocks = std::clamp<double>(
      kWaveStates / static_cast<double>(block_rows_ * (model_.graph.sizes.size() + 1)), 2, 64);
  for (double needed = goal.draws_needed(); needed > 0; needed = goal.draws_needed()) {
    if (work_ > work_limit) return false;
    const double next_cost = bounds_->work() * next_entries() / entries_;
    const bool may_tighten =
        !bounds_->is_exact() && next_entries() > entries_ && work_ + next_cost < work_limit;
    const double per_draw = proposal_->work_per_draw();
    if (may_tighten && level_draws_ * per_draw > kDrawShare * next_cost &&
        (needed + level_draws_ / 2) * per_draw > next_cost) {
      build_level(goal);
    } else {
      const double wanted = std::min(needed, level_draws_ / 4) / static_cast<double>(block_rows_);
      draw(goal, static_cast<std::size_t>(std::clamp(wanted, 2.0, most_blocks)));
    }
  }
  return true;
}

}  // namespace heft
