// Turns worlds as the table engines hold them, by place and without the impossible states, back
// into rows of the model's own states.
#pragma once

#include <span>
#include <vector>

#include "core/tables/backward_sampler.hpp"
#include "core/tables/factor_graph.hpp"

namespace heft {

class WorldWriter {
 public:
  /// A shown variable that `order` lacks gets its state in `world`, or else its first. `model` must
  /// outlive this.
  WorldWriter(const ReducedModel& model, std::span<const Variable> shown,
              std::span<const Variable> order, const State* world = nullptr);

  std::size_t row_length() const { return fixed_row_.size(); }
  void write(const Columns& worlds, State* rows) const;

 private:
  struct Column {
    std::size_t index;
    std::size_t place;
    const State* states;
  };

  std::vector<State> fixed_row_;
  std::vector<Column> columns_;
};

}  // namespace heft
