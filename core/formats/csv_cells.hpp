// Text into CSV cells, and a line back into its cells.
#pragma once

#include <csv.h>

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace heft {

/// Quoted where CSV needs it. What a spreadsheet would run as a formula gets a leading apostrophe.
std::string csv_field(std::string_view text);
/// A cell without the apostrophe that `csv_field` may have put before it.
std::string_view unguarded(std::string_view cell);
/// Without the spaces, tabs and no-break spaces at its ends.
std::string_view trimmed(std::string_view cell);

class CsvCells {
 public:
  CsvCells();
  CsvCells(const CsvCells&) = delete;
  CsvCells& operator=(const CsvCells&) = delete;
  ~CsvCells() { csv_free(&parser_); }

  /// False if a quote is left open or is out of place. Each line stands alone, so that one such
  /// quote cannot swallow the rows after it. An empty line has no cells.
  bool split(std::string_view line, char separator);

  std::size_t size() const { return ends_.size() - 1; }
  std::string_view operator[](std::size_t index) const {
    return {text_.data() + ends_[index], text_.data() + ends_[index + 1]};
  }

 private:
  csv_parser parser_{};
  /// Cell i is `text_` from `ends_[i]` up to `ends_[i + 1]`.
  std::string text_;
  std::vector<std::size_t> ends_{0};
};

}  // namespace heft
