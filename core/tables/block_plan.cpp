#include "core/tables/block_plan.hpp"

#include <algorithm>

#include "core/tables/kernels.hpp"

namespace heft {
namespace {

constexpr std::size_t kLargestBlock = 512;
/// A block below this is grown by one more variable, even a large one.
constexpr std::size_t kSmallestBlock = 16;

/// Works when the entries of every vector lie within one vector's length of each other.
bool plan_shuffles(BlockPlan::Operand& operand) {
  const std::size_t lanes = table_kernels().lanes;
  const std::span<const std::uint32_t> offsets = operand.offsets;
  operand.shuffles.resize(offsets.size() + lanes);
  operand.bases.reserve(offsets.size() / lanes + 1);
  for (std::size_t at = 0; at < offsets.size(); at += lanes) {
    const auto vector = offsets.subspan(at, std::min(lanes, offsets.size() - at));
    const auto [low, high] = std::ranges::minmax(vector);
    if (high - low >= lanes) return false;
    operand.bases.push_back(low);
    for (std::size_t i = 0; i < vector.size(); ++i) operand.shuffles[at + i] = vector[i] - low;
  }
  return true;
}

BlockPlan::Operand plan_operand(std::span<const Variable> scope, std::span<const Variable> inner,
                                std::size_t block, bool is_reused, const Sizes& sizes) {
  BlockPlan::Operand operand;
  for (const Variable variable : scope) {
    if (!inner.empty() && variable >= inner.front()) operand.extent *= sizes[variable];
  }
  if (operand.extent == block) operand.layout = BlockPlan::Layout::whole;
  if (operand.extent == block || operand.extent == 1) return operand;

  operand.offsets.resize(block);
  std::size_t filled = 1;
  for (std::size_t i = inner.size(); i-- > 0; filled *= sizes[inner[i]]) {
    const auto stride = static_cast<std::uint32_t>(stride_of(inner[i], scope, sizes));
    for (std::uint32_t state = 1; state < sizes[inner[i]]; ++state) {
      for (std::size_t at = 0; at < filled; ++at) {
        operand.offsets[state * filled + at] = operand.offsets[at] + state * stride;
      }
    }
  }
  operand.layout = is_reused && plan_shuffles(operand) ? BlockPlan::Layout::shuffled
                                                       : BlockPlan::Layout::scattered;
  return operand;
}

}  // namespace

BlockPlan::BlockPlan(std::span<const Table* const> inputs, std::span<const Variable> kept,
                     std::span<const Variable> joint, const Sizes& sizes) {
  // Planning costs a few passes over a block, so a small contraction gets small blocks.
  const auto total = static_cast<std::size_t>(joint_size(joint, sizes));
  const std::size_t limit = std::clamp<std::size_t>(total / 16, 64, kLargestBlock);
  std::size_t split = joint.size();
  while (split > 0 && (block * sizes[joint[split - 1]] <= limit || block < kSmallestBlock)) {
    block *= sizes[joint[--split]];
  }

  const bool is_reused = total >= 8 * block;
  operands.reserve(inputs.size() + 1);
  for (const Table* input : inputs) {
    operands.push_back(plan_operand(input->scope(), joint.subspan(split), block, is_reused, sizes));
  }
  operands.push_back(plan_operand(kept, joint.subspan(split), block, false, sizes));

  loop_sizes.reserve(split);
  strides.reserve(split * operands.size());
  for (const bool is_kept : {true, false}) {
    for (const Variable variable : joint.first(split)) {
      const std::size_t result_stride = stride_of(variable, kept, sizes);
      if ((result_stride != 0) != is_kept) continue;
      loop_sizes.push_back(sizes[variable]);
      (is_kept ? kept_steps : reduced_steps) *= sizes[variable];
      for (const Table* input : inputs)
        strides.push_back(stride_of(variable, input->scope(), sizes));
      strides.push_back(result_stride);
    }
  }
}

Odometer::Odometer(const BlockPlan& plan, std::size_t step)
    : plan_(plan), digits_(plan.loop_sizes.size()), positions_(plan.operands.size()) {
  for (std::size_t loop = digits_.size(); loop-- > 0; step /= plan.loop_sizes[loop]) {
    digits_[loop] = static_cast<std::uint32_t>(step % plan.loop_sizes[loop]);
    for (std::size_t k = 0; k < positions_.size(); ++k) {
      positions_[k] += digits_[loop] * plan.strides[loop * positions_.size() + k];
    }
  }
}

}  // namespace heft
