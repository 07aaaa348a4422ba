#include "core/tables/mini_buckets.hpp"

#include <algorithm>

namespace heft {
namespace {

/// Largest table first, each into the first part that has room for it.
std::vector<std::vector<const Table*>> split_bucket(std::vector<const Table*> tables,
                                                    double max_entries, const Sizes& sizes) {
  std::ranges::stable_sort(tables, std::greater(), &Table::size);
  std::vector<std::vector<const Table*>> parts;
  for (const Table* table : tables) {
    const auto takes = [&](std::vector<const Table*>& part) {
      part.push_back(table);
      const double limit = std::max(max_entries, static_cast<double>(part.front()->size()));
      if (joint_size(joint_scope(part), sizes) <= limit) return true;
      part.pop_back();
      return false;
    };
    if (std::ranges::none_of(parts, takes)) parts.push_back({table});
  }
  return parts;
}

}  // namespace

MiniBuckets::MiniBuckets(const Buckets& buckets, std::size_t first_maximised, double max_entries,
                         const Budget& budget)
    : bound_(buckets.constant()), incoming_(buckets.size()), outgoing_(buckets.size()) {
  for (std::size_t place = buckets.done(); place < buckets.size(); ++place) {
    budget.poll();
    incoming_[place].insert(incoming_[place].begin(), buckets[place].begin(), buckets[place].end());
    Reduction reduction = place < first_maximised ? Reduction::sum : Reduction::max;
    if (incoming_[place].empty() && reduction == Reduction::sum) bound_ *= buckets.sizes()[place];
    for (const auto& part : split_bucket(incoming_[place], max_entries, buckets.sizes())) {
      std::vector<Variable> scope = joint_scope(part);
      scope.erase(scope.begin());
      const Table& message =
          messages_.emplace_back(contract(part, scope, reduction, buckets.sizes(), budget));
      outgoing_[place].push_back(&message);
      if (scope.empty()) {
        bound_ *= message.at(0);
      } else {
        incoming_[scope.front()].push_back(&message);
      }
      reduction = Reduction::max;
    }
  }
}

}  // namespace heft
