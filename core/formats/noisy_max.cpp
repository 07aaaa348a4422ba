// Brings in one cause at a time. Nothing is subtracted, so a tiny probability keeps its digits.
#include "core/formats/noisy_max.hpp"

namespace heft {
namespace {

/// The distribution of the stronger of two independent draws. `result` may be `a`.
void stronger_of(const double* a, const double* b, double* result, std::size_t width) {
  double a_weaker = 0;
  double b_no_stronger = 0;
  for (std::size_t state = width; state-- > 0;) {
    const double a_here = a[state];
    b_no_stronger += b[state];
    result[state] = a_here * b_no_stronger + a_weaker * b[state];
    a_weaker += a_here;
  }
}

}  // namespace

std::vector<double> noisy_max_table(const std::vector<std::vector<double>>& causes,
                                    std::size_t child_states) {
  std::size_t size = child_states;
  for (const std::vector<double>& cause : causes) size *= cause.size() / child_states;
  std::vector<double> table(size);
  table[child_states - 1] = 1;
  std::size_t rows = 1;
  const auto bring_in = [&](const std::vector<double>& cause) {
    const std::size_t states = cause.size() / child_states;
    // From the back, so that no row is overwritten before its last use.
    for (std::size_t row = rows; row-- > 0;) {
      for (std::size_t state = states; state-- > 0;) {
        stronger_of(&table[row * child_states], &cause[state * child_states],
                    &table[(row * states + state) * child_states], child_states);
      }
    }
    rows *= states;
  };
  // Causes with one state go first, while a pass over the table costs one row.
  for (const std::vector<double>& cause : causes) {
    if (cause.size() == child_states) bring_in(cause);
  }
  for (const std::vector<double>& cause : causes) {
    if (cause.size() > child_states) bring_in(cause);
  }
  return table;
}

}  // namespace heft
