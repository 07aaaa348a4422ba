// Rows of states as text. The text of every state of every variable is made once, separators
// included, so that writing a row is one short copy for each variable.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/formats/output_file.hpp"
#include "heft/network.hpp"

namespace heft::tools {

class RowWriter {
 public:
  enum class Style : std::uint8_t {
    /// `1 -2 3 0` on each line.
    literal_lines,
    /// A header of variables, then a line of states for each row.
    csv,
    /// A JSON array of `[1,-2,3]`.
    json_lists,
    /// A JSON array of `{"variable":"state"}`.
    json_objects,
  };

  RowWriter(OutputFile& out, Style style);

  /// Columns come before any row. Literals need a formula's variable, whose name is its number and
  /// whose states are false and true, so `states` is not read for them.
  void add_column(std::string_view variable, std::span<const std::string> states);
  /// `states` holds `rows` rows, one after the other.
  void write(std::span<const State> states, std::size_t rows);
  void finish();

 private:
  bool is_json() const { return style_ == Style::json_lists || style_ == Style::json_objects; }
  void start();
  char* copy_row(const State* row, char* to) const;

  OutputFile& out_;
  Style style_;
  /// The first line of a CSV.
  std::string header_;

  /// Piece i is `text_` from `piece_starts_[i]` up to the next start. A column's pieces are in the
  /// order of its states, from `first_pieces_[column]`.
  std::string text_;
  std::vector<std::size_t> piece_starts_{0};
  std::vector<std::size_t> first_pieces_;
  std::size_t longest_row_ = 0;

  /// Empty until the header is written.
  std::vector<char> buffer_;
  bool has_rows_ = false;
};

}  // namespace heft::tools
