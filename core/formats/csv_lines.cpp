// Cuts a file's pieces into lines.
#include "core/formats/csv_lines.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/formats/input.hpp"

namespace heft {

bool CsvLines::refill() {
  unread_ = file_.next_piece();
  return !unread_.empty();
}

std::optional<std::string_view> CsvLines::next() {
  line_.clear();
  bool is_complete = false;
  while (!is_complete && (!unread_.empty() || refill())) {
    if (std::exchange(ended_in_return_, false) && unread_.front() == '\n') unread_.remove_prefix(1);
    const char* end = std::ranges::find_if(unread_, [](char c) { return c == '\n' || c == '\r'; });
    line_.append(unread_.begin(), end);
    if (line_.size() > kMaxLineBytes) {
      throw InputError(
          name(), number_ + 1,
          fmt::format("the line is longer than the limit of {} MiB", kMaxLineBytes >> 20));
    }
    is_complete = end != unread_.end();
    if (is_complete) ended_in_return_ = *end++ == '\r';
    unread_ = {end, unread_.end()};
  }
  if (!is_complete && line_.empty()) return std::nullopt;
  return ++number_ == 1 ? Input(line_, name()).text() : line_;
}

}  // namespace heft
