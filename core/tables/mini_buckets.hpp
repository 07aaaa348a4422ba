// Mini-bucket elimination (Dechter and Rish): a bucket whose product would be too large is split,
// and each part is reduced on its own. The messages then bound the true ones from above.
#pragma once

#include <cstddef>
#include <deque>
#include <vector>

#include "core/tables/buckets.hpp"

namespace heft {

class MiniBuckets {
 public:
  /// Goes on from where `buckets` stopped, which must outlive this. It bounds the maximum, over the
  /// variables from `first_maximised` on, of the sum over those before.
  MiniBuckets(const Buckets& buckets, std::size_t first_maximised, double max_entries,
              const Budget& budget);

  Weight bound() const { return bound_; }
  /// Fixing a maximised variable multiplies the bound by what came to its bucket, and divides it by
  /// what left. The bucket's own tables come first.
  const std::vector<const Table*>& incoming(std::size_t place) const { return incoming_[place]; }
  const std::vector<const Table*>& outgoing(std::size_t place) const { return outgoing_[place]; }

 private:
  Weight bound_;
  std::deque<Table> messages_;
  std::vector<std::vector<const Table*>> incoming_;
  std::vector<std::vector<const Table*>> outgoing_;
};

}  // namespace heft
