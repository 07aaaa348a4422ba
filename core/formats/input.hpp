// The text that a reader works on: getting it from a file, and pointing at a place in it.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "heft/errors.hpp"

namespace heft {

inline constexpr std::size_t kMaxInputBytes = std::size_t{2} << 30;
/// Lower, because a few hundred kilobytes of gzip can reach it.
inline constexpr std::size_t kMaxUnpackedBytes = std::size_t{256} << 20;
/// Of brackets, and of XML elements.
inline constexpr std::size_t kMaxNesting = 1000;
inline constexpr std::size_t kMaxNameBytes = std::size_t{1} << 16;

/// The whole of a text file, or of standard input for `-`, unpacked if it is gzipped.
std::string read_file(const std::string& path);
/// What messages call the file at `path`.
std::string input_name(const std::string& path);

/// A place is a pointer into the text. Lines are counted only when a message needs one, so that
/// reading pays nothing for them. They end in LF, CRLF or CR.
class Input {
 public:
  /// `text` must outlive this. A byte order mark is dropped.
  Input(std::string_view text, std::string name);
  /// For a parser that overwrites its text: places lie in `copy`, and lines are counted here.
  Input through_copy(std::string_view copy) const;
  /// The same place in the text that was not overwritten.
  const char* original(const char* place) const { return original_ + (place - text_.data()); }

  std::string_view text() const { return text_; }
  const std::string& name() const { return name_; }
  std::size_t line_of(const char* place) const;
  std::size_t column_of(const char* place) const;

  /// A null `place` blames the file as a whole.
  [[noreturn]] void fail(const char* place, const std::string& cause) const;
  /// Refuses a name that is not printable UTF-8.
  void check_name(const char* place, std::string_view name) const;

  /// Runs `action`, and blames `place` for any InputError that names no file.
  template <class Action>
  auto blaming(const char* place, Action action) const {
    try {
      return action();
    } catch (const InputError& error) {
      if (!error.file().empty()) throw;
      fail(place, error.cause());
    }
  }

 private:
  std::string_view text_;
  const char* original_;
  std::string name_;
};

}  // namespace heft
