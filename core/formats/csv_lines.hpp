// The lines of a CSV file, read as they are needed, so that the file may be of any length.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "core/formats/input_file.hpp"

namespace heft {

/// Lines end in LF, CRLF or CR. Whatever stops the reading throws InputError.
class CsvLines {
 public:
  static constexpr std::size_t kMaxLineBytes = std::size_t{16} << 20;

  /// `-` is standard input, and the file may be gzipped.
  explicit CsvLines(const std::string& path) : file_(path) {}

  /// Without its end or a byte order mark. It is valid until the next call.
  std::optional<std::string_view> next();
  /// Of the last line that was given out, from 1.
  std::size_t number() const { return number_; }
  /// What messages call the file.
  const std::string& name() const { return file_.name(); }

 private:
  bool refill();

  InputFile file_;
  std::string_view unread_;
  std::string line_;
  std::size_t number_ = 0;
  bool ended_in_return_ = false;
};

}  // namespace heft
