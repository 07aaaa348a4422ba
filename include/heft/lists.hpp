// Many short lists in one block of memory.
#pragma once

#include <cstddef>
#include <numeric>
#include <span>
#include <vector>

namespace heft {

template <class Item>
class Lists {
 public:
  /// Sorts items into `count` lists. `for_each` is called twice with a function `(list, item)`.
  template <class ForEach>
  static Lists grouped(std::size_t count, ForEach for_each) {
    Lists lists;
    lists.starts_.assign(count + 2, 0);
    for_each([&](std::size_t list, const Item&) { ++lists.starts_[list + 2]; });
    std::partial_sum(lists.starts_.begin(), lists.starts_.end(), lists.starts_.begin());
    lists.items_.resize(lists.starts_.back());
    for_each([&](std::size_t list, const Item& item) {
      lists.items_[lists.starts_[list + 1]++] = item;
    });
    lists.starts_.pop_back();
    return lists;
  }

  std::size_t size() const { return starts_.size() - 1; }
  bool empty() const { return size() == 0; }
  std::size_t item_count() const { return items_.size(); }
  std::span<const Item> operator[](std::size_t index) const {
    return {items_.data() + starts_[index], items_.data() + starts_[index + 1]};
  }

  void push_back(std::span<const Item> list) {
    items_.insert(items_.end(), list.begin(), list.end());
    starts_.push_back(items_.size());
  }
  void push_back(std::initializer_list<Item> list) { push_back(std::span(list)); }
  void clear() {
    items_.clear();
    starts_.resize(1);
  }

  bool operator==(const Lists&) const = default;

  struct Iterator {
    const Lists* lists;
    std::size_t index;
    std::span<const Item> operator*() const { return (*lists)[index]; }
    void operator++() { ++index; }
    bool operator==(const Iterator&) const = default;
  };
  Iterator begin() const { return {this, 0}; }
  Iterator end() const { return {this, size()}; }

 private:
  std::vector<Item> items_;
  std::vector<std::size_t> starts_{0};
};

}  // namespace heft
