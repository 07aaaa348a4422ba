#include "core/tables/elimination_tree.hpp"

#include <algorithm>
#include <utility>

namespace heft {

EliminationTree::EliminationTree(const Structure& structure, Order given)
    : order(std::move(given)),
      places(structure.sizes.size(), kNone),
      parents(size(), kNone),
      message_entries(size(), std::numeric_limits<double>::infinity()),
      node_entries(message_entries) {
  for (std::uint32_t place = 0; place < size(); ++place) places[order.variables[place]] = place;
  const auto scopes_at = scopes_by_node(structure);

  std::vector<std::uint32_t> first_child(size(), kNone);
  std::vector<std::uint32_t> next_sibling(size(), kNone);
  std::vector<std::uint32_t> seen_at(size(), kNone);
  std::vector<std::uint32_t> separator;
  for (std::uint32_t node = 0; node < size(); ++node) {
    separator.clear();
    if (node >= order.core_start) {
      if (node + 1 < size()) parents[node] = node + 1;
      width = std::max(width, size() - node - 1);
    } else {
      seen_at[node] = node;
      const auto include = [&](std::uint32_t place) {
        if (place != kNone && std::exchange(seen_at[place], node) != node)
          separator.push_back(place);
      };
      for (std::uint32_t child = first_child[node]; child != kNone; child = next_sibling[child]) {
        std::ranges::for_each(separators[child], include);
      }
      for (const std::uint32_t s : scopes_at[node]) {
        for (const Variable variable : structure.scopes[s]) include(places[variable]);
      }
      std::ranges::sort(separator);
      message_entries[node] = 1;
      for (const std::uint32_t place : separator)
        message_entries[node] *= structure.sizes[order.variables[place]];
      node_entries[node] = message_entries[node] * structure.sizes[order.variables[node]];
      if (!separator.empty()) {
        parents[node] = separator.front();
        next_sibling[node] = std::exchange(first_child[separator.front()], node);
      }
      width = std::max(width, separator.size());
    }
    separators.push_back(separator);
    entries += node_entries[node];
  }
}

Lists<std::uint32_t> EliminationTree::scopes_by_node(const Structure& structure) const {
  return Lists<std::uint32_t>::grouped(size(), [&](auto add) {
    for (std::uint32_t s = 0; s < structure.scopes.size(); ++s) {
      std::uint32_t first = kNone;
      for (const Variable variable : structure.scopes[s]) first = std::min(first, places[variable]);
      if (first != kNone) add(first, s);
    }
  });
}

std::size_t EliminationTree::affordable_prefix(double bytes, bool keeps_messages) const {
  std::vector<double> incoming(size());
  double live = 0;
  for (std::size_t node = 0; node < size(); ++node) {
    live += message_entries[node];
    if (live * sizeof(double) > bytes) return node;
    if (parents[node] != kNone) incoming[parents[node]] += message_entries[node];
    if (!keeps_messages) live -= incoming[node];
  }
  return size();
}

}  // namespace heft
