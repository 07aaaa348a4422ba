// Puts rows in their places, and names the ones that are missing, repeated or of the wrong width.
#include "core/formats/table_rows.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/formats/text.hpp"
#include "core/model/nearest_names.hpp"
#include "heft/errors.hpp"

namespace heft {

TableRows::TableRows(const Network& network, Variable child, const std::vector<Variable>& parents)
    : network_(network), child_name_(network.name(child)), width_(network.states(child).size()) {
  std::vector<Variable> scope = parents;
  scope.push_back(child);
  missing_rows_ = network.table_size(scope) / width_;
  given_.resize(missing_rows_);
  for (const Variable parent : parents) parents_.push_back({parent, &network.states(parent)});
}

State TableRows::parent_state(std::size_t position, std::string_view name) {
  Parent& parent = parents_[position];
  const std::vector<std::string>& states = *parent.states;
  // Writers count through the states, so a row nearly always repeats a state or takes the next.
  if (states[parent.last_seen] != name) {
    const std::size_t next = parent.last_seen + 1 == states.size() ? 0 : parent.last_seen + 1;
    parent.last_seen = states[next] == name ? next : look_up(parent, name);
  }
  return static_cast<State>(parent.last_seen);
}

std::size_t TableRows::look_up(Parent& parent, std::string_view name) const {
  const std::vector<std::string>& states = *parent.states;
  for (std::size_t state = parent.by_name.size(); state < states.size(); ++state) {
    parent.by_name.emplace(states[state], static_cast<State>(state));
  }
  const auto found = parent.by_name.find(name);
  if (found != parent.by_name.end()) return found->second;
  const auto name_at = [&](std::size_t i) -> std::string_view { return states[i]; };
  throw InputError(fmt::format(
      "a row of '{}' has {}, which is no state of '{}'; the nearest are {}", child_name_,
      excerpt(name), network_.name(parent.variable), nearest_names(name, states.size(), name_at)));
}

std::string TableRows::describe(std::size_t row) const {
  std::vector<std::string> conditions(parents_.size());
  for (std::size_t i = parents_.size(); i-- > 0;) {
    const std::vector<std::string>& states = *parents_[i].states;
    conditions[i] = network_.name(parents_[i].variable) + '=' + states[row % states.size()];
    row /= states.size();
  }
  return fmt::format("the row ({})", fmt::join(conditions, ", "));
}

void TableRows::check_width(std::span<const double> numbers, std::string_view label) const {
  if (numbers.size() == width_) return;
  throw InputError(fmt::format("{} has {} numbers, but '{}' has {} states", label, numbers.size(),
                               child_name_, width_));
}

double* TableRows::claim(std::size_t row) {
  if (given_[row]) {
    throw InputError(fmt::format("the table of '{}' {}", child_name_,
                                 parents_.empty() ? "is given twice" : "repeats " + describe(row)));
  }
  if (values_.empty()) values_.resize(given_.size() * width_);
  given_[row] = true;
  --missing_rows_;
  return values_.data() + row * width_;
}

void TableRows::set_row(std::size_t row, std::span<const double> numbers) {
  if (numbers.size() != width_) check_width(numbers, describe(row));
  std::ranges::copy(numbers, claim(row));
}

void TableRows::set_all_child_slowest(std::span<const double> numbers) {
  const std::size_t rows = given_.size();
  if (numbers.size() != rows * width_) {
    throw InputError(fmt::format("the table of '{}' has {} numbers but needs {}", child_name_,
                                 numbers.size(), rows * width_));
  }
  for (std::size_t row = 0; row < rows; ++row) {
    double* const target = claim(row);
    for (std::size_t state = 0; state < width_; ++state)
      target[state] = numbers[state * rows + row];
  }
}

void TableRows::set_missing(std::span<const double> numbers) {
  for (std::size_t row = 0; row < given_.size(); ++row) {
    if (!given_[row]) set_row(row, numbers);
  }
}

std::vector<double> TableRows::take() {
  if (missing_rows_ == 0) return std::move(values_);
  if (missing_rows_ == given_.size()) {
    throw InputError(fmt::format("the table of '{}' is empty", child_name_));
  }
  const auto first = std::find(given_.begin(), given_.end(), false) - given_.begin();
  throw InputError(fmt::format(
      "the table of '{}' lacks {}{}", child_name_, describe(static_cast<std::size_t>(first)),
      missing_rows_ > 1 ? fmt::format(" and {} more", missing_rows_ - 1) : ""));
}

}  // namespace heft
