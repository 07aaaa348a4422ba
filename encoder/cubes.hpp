// Covers a table with cubes: blocks of equal entries, in which each variable either has one state
// or does not matter. This is how the compact encoding finds context-specific independence.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace heft {

struct Cube {
  /// The cube's first entry in the table.
  std::uint32_t entry;
  /// Bit d is set if axis d does not matter.
  std::uint32_t free_axes;
};

/// `values` has the last axis changing fastest, and every one of `sizes` is at least 2. Entries of
/// 1 are left uncovered. Only cubes of zeros may overlap, which lets each be as large as it can:
/// larger cubes are shorter clauses, and those propagate sooner.
std::vector<Cube> cover_with_cubes(std::span<const double> values,
                                   std::span<const std::size_t> sizes);

}  // namespace heft
