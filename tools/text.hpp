// Small pieces of output. A name from a user's file stays text wherever it is written.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

namespace heft::tools {

/// For a terminal: control characters become `\xNN`.
std::string printable(std::string_view text);

/// With the fewest digits that read back as the same number.
void append_number(std::string& text, double number);

/// A column of names in a table for people.
class TextColumn {
 public:
  explicit TextColumn(std::string heading) : heading_(std::move(heading)) { fit(heading_); }

  void fit(std::string_view name);
  /// Padded, with the gap before the next column.
  std::string cell(std::string_view name) const;
  std::string heading() const { return cell(heading_); }

 private:
  std::string heading_;
  std::size_t width_ = 0;
};

/// Ends the line, without the padding of its last cells.
std::string table_line(std::string cells);

/// Fills `fraction` of `cells` columns, to the nearest eighth of one.
std::string bar(double fraction, std::size_t cells);

}  // namespace heft::tools
