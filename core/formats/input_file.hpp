// The bytes of a text file, piece by piece, unpacked if it is gzipped.
#pragma once

#include <zlib.h>

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

namespace heft {

/// Whatever stops the reading throws InputError.
class InputFile {
 public:
  /// `-` is standard input.
  explicit InputFile(const std::string& path);

  /// Empty at the end. It is valid until the next call.
  std::string_view next_piece();
  bool is_packed() const;
  /// How long the text claims to be, or 0. In a damaged gzip file it is anything at all.
  std::size_t stated_size() const;
  /// What messages call the file.
  const std::string& name() const { return name_; }
  [[noreturn]] void fail(const std::string& cause) const;

 private:
  std::string name_;
  std::string piece_;
  int descriptor_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
};

}  // namespace heft
