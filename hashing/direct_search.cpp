#include "hashing/direct_search.hpp"

namespace heft {

PivotRows::PivotRows(XorHash& hash)
    : words_(hash.bit_count() / 64 + 1),
      coefficients_(hash.row_count() == 0 ? 0 : hash.bit_count() * words_),
      parities_(hash.bit_count()),
      levels_(hash.bit_count(), kInfinity) {
  for (std::size_t index = 0; index < hash.row_count(); ++index) {
    const XorRow& row = hash.row(index);
    if (row.pivot == Bits::npos) {
      if (row.parity) first_cap_ = std::min(first_cap_, static_cast<double>(index));
      continue;
    }
    boost::to_block_range(row.coefficients, &coefficients_[row.pivot * words_]);
    parities_[row.pivot] = row.parity ? 1 : 0;
    levels_[row.pivot] = static_cast<double>(index);
  }
}

}  // namespace heft
