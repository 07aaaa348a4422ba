// A conditional probability table whose rows arrive in any order, and must each arrive once.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "heft/network.hpp"

namespace heft {

/// Rows are numbered with the last parent changing fastest. Errors are InputErrors that name no
/// file.
class TableRows {
 public:
  /// `network` must outlive this, and gain no variables meanwhile.
  TableRows(const Network& network, Variable child, const std::vector<Variable>& parents);

  /// The state called `name` of the parent in `position`.
  State parent_state(std::size_t position, std::string_view name);
  /// `label` is what the message calls the row.
  void check_width(std::span<const double> numbers, std::string_view label) const;

  void set_row(std::size_t row, std::span<const double> numbers);
  void set_all_child_slowest(std::span<const double> numbers);
  std::size_t missing_entries() const { return missing_rows_ * width_; }
  /// Gives `numbers` to every row that has none yet.
  void set_missing(std::span<const double> numbers);

  /// In the order that `Network::add_table` takes. Refuses a table with a row missing.
  std::vector<double> take();

 private:
  struct Parent {
    Variable variable;
    const std::vector<std::string>* states;
    std::size_t last_seen = 0;
    /// Filled only if rows come out of order.
    std::unordered_map<std::string_view, State> by_name{};
  };

  std::size_t look_up(Parent& parent, std::string_view name) const;
  std::string describe(std::size_t row) const;
  /// Marks a row as given, and returns where its numbers go.
  double* claim(std::size_t row);

  const Network& network_;
  const std::string& child_name_;
  std::vector<Parent> parents_;
  std::size_t width_;
  std::size_t missing_rows_ = 0;
  std::vector<bool> given_;
  std::vector<double> values_;
};

}  // namespace heft
