// The pieces of each style, and the loop that copies them.
#include "tools/row_writer.hpp"

#include <algorithm>
#include <cstring>

#include "core/formats/csv_cells.hpp"
#include "tools/json_writer.hpp"

namespace heft::tools {
namespace {

/// Copies are made in strides of this size, which compile to plain moves. They overrun a piece, so
/// both their source and their target have a stride to spare.
constexpr std::size_t kStride = 32;
constexpr std::size_t kFlushBytes = std::size_t{1} << 18;
/// The most that a row has besides its pieces: a comma and two brackets.
constexpr std::size_t kRowPunctuation = 3;

}  // namespace

RowWriter::RowWriter(OutputFile& out, Style style) : out_(out), style_(style) {}

void RowWriter::add_column(std::string_view variable, std::span<const std::string> states) {
  const std::string comma = first_pieces_.empty() ? "" : ",";
  first_pieces_.push_back(piece_starts_.size() - 1);
  std::size_t longest = 0;
  const auto add_piece = [&](const auto&... parts) {
    (text_.append(parts), ...);
    longest = std::max(longest, text_.size() - piece_starts_.back());
    piece_starts_.push_back(text_.size());
  };
  switch (style_) {
    case Style::literal_lines:
      for (const char* sign : {"-", ""}) add_piece(sign, variable, " ");
      break;
    case Style::json_lists:
      for (const char* sign : {"-", ""}) add_piece(comma, sign, variable);
      break;
    case Style::csv:
      header_ += comma + csv_field(variable);
      for (const std::string& state : states) add_piece(comma, csv_field(state));
      break;
    case Style::json_objects:
      const std::string key = json_string(variable);
      for (const std::string& state : states) add_piece(comma, key, ":", json_string(state));
      break;
  }
  longest_row_ += longest;
}

void RowWriter::start() {
  if (!buffer_.empty()) return;
  text_.append(kStride, ' ');
  buffer_.resize(kFlushBytes + longest_row_ + kRowPunctuation + kStride);
  if (style_ == Style::csv) out_.write(header_ + "\n");
  if (is_json()) out_.write("[");
}

char* RowWriter::copy_row(const State* row, char* to) const {
  // A store through `to` could change any member, for all that the compiler knows.
  const char* const text = text_.data();
  const std::size_t* const starts = piece_starts_.data();
  for (const std::size_t first : first_pieces_) {
    const std::size_t piece = first + *row++;
    const char* const from = text + starts[piece];
    const std::size_t size = starts[piece + 1] - starts[piece];
    std::memcpy(to, from, kStride);
    if (size > kStride) [[unlikely]] {
      std::memcpy(to, from, size);
    }
    to += size;
  }
  return to;
}

void RowWriter::write(std::span<const State> states, std::size_t rows) {
  start();
  char* const begin = buffer_.data();
  char* to = begin;
  for (std::size_t row = 0; row < rows; ++row) {
    if (is_json()) {
      if (has_rows_) *to++ = ',';
      *to++ = style_ == Style::json_lists ? '[' : '{';
    }
    has_rows_ = true;
    to = copy_row(states.data() + row * first_pieces_.size(), to);
    if (style_ == Style::literal_lines) *to++ = '0';
    *to++ = !is_json() ? '\n' : style_ == Style::json_lists ? ']' : '}';
    if (to >= begin + kFlushBytes || row + 1 == rows) {
      out_.write({begin, to});
      to = begin;
    }
  }
}

void RowWriter::finish() {
  start();
  if (is_json()) out_.write("]");
}

}  // namespace heft::tools
