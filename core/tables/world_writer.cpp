#include "core/tables/world_writer.hpp"

#include <algorithm>

namespace heft {

WorldWriter::WorldWriter(const ReducedModel& model, std::span<const Variable> shown,
                         std::span<const Variable> order, const State* world) {
  std::vector<std::size_t> places(model.graph.sizes.size(), order.size());
  for (std::size_t place = 0; place < order.size(); ++place) places[order[place]] = place;
  for (const Variable variable : shown) {
    if (places[variable] < order.size()) {
      columns_.push_back({fixed_row_.size(), places[variable], model.states[variable].data()});
    }
    fixed_row_.push_back(model.states[variable][world != nullptr ? world[variable] : 0]);
  }
}

void WorldWriter::write(const Columns& worlds, State* rows) const {
  // A few rows at a time, so that both sides of the transposition stay in the cache.
  constexpr std::size_t kTile = 32;
  const std::size_t length = row_length();
  for (std::size_t first = 0; first < worlds.rows(); first += kTile) {
    const std::size_t end = std::min(first + kTile, worlds.rows());
    for (std::size_t row = first; row < end; ++row)
      std::ranges::copy(fixed_row_, rows + row * length);
    for (const Column& column : columns_) {
      const State* const states = worlds[column.place];
      for (std::size_t row = first; row < end; ++row)
        rows[row * length + column.index] = column.states[states[row]];
    }
  }
}

}  // namespace heft
