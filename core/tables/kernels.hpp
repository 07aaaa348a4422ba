// The vector loops under every table operation. Each works on one block that fits the first cache.
// Lanes never mix, so the results are the same to the last bit on every instruction set.
#pragma once

#include <cstddef>
#include <cstdint>

namespace heft {

enum class Accumulate : std::uint8_t { store, add, max };

struct Kernels {
  /// Doubles in one vector.
  std::size_t lanes;
  /// Accumulates `scale` times the product of `count` blocks into `out`, and returns its largest
  /// value.
  double (*multiply)(const double* const* blocks, std::size_t count, double scale, Accumulate how,
                     double* out, std::size_t size);
  /// `out[i] = source[bases[i / lanes] + shuffles[i]]`, for `size` rounded up to whole vectors,
  /// where every shuffle is below `lanes`.
  void (*shuffle)(const double* source, const std::uint32_t* bases, const std::int64_t* shuffles,
                  double* out, std::size_t size);
};

const Kernels& table_kernels();

}  // namespace heft
