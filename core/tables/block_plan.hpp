// How a contraction walks its tables.
//
// The last few variables of the joint scope form a block that fits the first cache. All scopes are
// sorted alike, so each table's part of a block is contiguous: it is one number, or the whole
// block, or something between that has to be spread out. The other variables are looped over, those
// that are summed innermost, so that a block of the result is finished while it is still in the
// cache.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/tables/table.hpp"

namespace heft {

struct BlockPlan {
  enum class Layout : std::uint8_t { constant, whole, shuffled, scattered };

  struct Operand {
    Layout layout = Layout::constant;
    /// How many entries of the table lie in one block.
    std::size_t extent = 1;
    /// Unless constant or whole: the entry for each place in the block.
    std::vector<std::uint32_t> offsets;
    /// If shuffled: the same, as `Kernels::shuffle` takes it.
    std::vector<std::uint32_t> bases;
    std::vector<std::int64_t> shuffles;
  };

  /// `joint` has the variables of the inputs and of `kept`.
  BlockPlan(std::span<const Table* const> inputs, std::span<const Variable> kept,
            std::span<const Variable> joint, const Sizes& sizes);

  std::size_t block = 1;
  /// The inputs, and then the result.
  std::vector<Operand> operands;
  /// The loops, outermost first.
  std::vector<std::uint32_t> loop_sizes;
  /// For each loop, the stride of each operand.
  std::vector<std::size_t> strides;
  std::size_t kept_steps = 1;
  std::size_t reduced_steps = 1;
};

/// Counts through a plan's loops and keeps each operand's position.
class Odometer {
 public:
  Odometer(const BlockPlan& plan, std::size_t step);

  std::size_t operator[](std::size_t operand) const { return positions_[operand]; }
  void advance() {
    const std::size_t count = positions_.size();
    for (std::size_t loop = digits_.size(); loop-- > 0;) {
      const std::size_t* const strides = &plan_.strides[loop * count];
      if (++digits_[loop] < plan_.loop_sizes[loop]) {
        for (std::size_t k = 0; k < count; ++k) positions_[k] += strides[k];
        return;
      }
      for (std::size_t k = 0; k < count; ++k) positions_[k] -= strides[k] * (digits_[loop] - 1);
      digits_[loop] = 0;
    }
  }

 private:
  const BlockPlan& plan_;
  std::vector<std::uint32_t> digits_;
  std::vector<std::size_t> positions_;
};

}  // namespace heft
