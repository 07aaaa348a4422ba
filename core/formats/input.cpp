// Reads files through zlib, which passes plain ones on as they are.
#include "core/formats/input.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <memory>
#include <system_error>

namespace heft {
namespace {

constexpr unsigned kChunkBytes = 1U << 16;

std::string last_system_error() { return std::generic_category().message(errno); }

/// How long the text probably is, or 0. A gzip file ends with its unpacked size (RFC 1952).
std::size_t expected_size(int descriptor, bool packed) {
  struct stat status{};
  if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode)) return 0;
  const auto size = static_cast<std::size_t>(status.st_size);
  if (!packed) return size;
  std::array<unsigned char, 4> tail{};
  if (pread(descriptor, tail.data(), tail.size(), status.st_size - 4) != 4) return 0;
  std::size_t stated = 0;
  for (std::size_t i = tail.size(); i-- > 0;) stated = stated << 8 | tail[i];
  // In a damaged file these bytes are anything at all.
  return std::min(stated, kMaxUnpackedBytes);
}

std::string describe_failure(int code) {
  if (code == Z_ERRNO) return "cannot be read: " + last_system_error();
  if (code == Z_MEM_ERROR) throw std::bad_alloc();
  return code == Z_BUF_ERROR ? "the gzip stream is cut off" : "the gzip stream is damaged";
}

}  // namespace

std::string input_name(const std::string& path) { return path == "-" ? "<stdin>" : path; }

std::string read_file(const std::string& path) {
  const auto failure = [&](const std::string& cause) {
    return InputError(input_name(path), 0, cause);
  };
  const int descriptor = path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) throw failure("cannot be opened: " + last_system_error());
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(gzdopen(descriptor, "rb"), gzclose);
  if (!file) {
    close(descriptor);
    throw std::bad_alloc();
  }
  gzbuffer(file.get(), kChunkBytes / 2);
  const bool packed = gzdirect(file.get()) == 0;
  const auto check_size = [&](std::size_t size) {
    if (packed && size > kMaxUnpackedBytes) {
      throw failure(fmt::format("unpacks to more than the limit of {} MiB; unpack it first",
                                kMaxUnpackedBytes >> 20));
    }
    if (size > kMaxInputBytes) {
      throw failure(fmt::format("is larger than the limit of {} MiB", kMaxInputBytes >> 20));
    }
  };

  std::string text;
  const std::size_t expected = expected_size(descriptor, packed);
  check_size(expected);
  text.reserve(expected);
  std::string chunk(kChunkBytes, '\0');
  for (int count = 0; (count = gzread(file.get(), chunk.data(), kChunkBytes)) > 0;) {
    const std::string_view piece(chunk.data(), static_cast<std::size_t>(count));
    if (piece.find('\0') != std::string_view::npos) {
      throw failure("holds NUL bytes, so it is binary or UTF-16; heft reads UTF-8 text and gzip");
    }
    check_size(text.size() + piece.size());
    text += piece;
  }
  int code = Z_OK;
  gzerror(file.get(), &code);
  if (code != Z_OK) throw failure(describe_failure(code));
  return text;
}

Input::Input(std::string_view text, std::string name) : text_(text), name_(std::move(name)) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (text_.starts_with(kByteOrderMark)) text_.remove_prefix(kByteOrderMark.size());
}

std::size_t Input::line_of(const char* place) const {
  std::size_t line = 1;
  char previous = '\0';
  for (const char c : std::string_view(text_.data(), place)) {
    if (c == '\r' || (c == '\n' && previous != '\r')) ++line;
    previous = c;
  }
  return line;
}

std::size_t Input::column_of(const char* place) const {
  const std::string_view before(text_.data(), place);
  const std::size_t line_end = before.find_last_of("\r\n");
  return line_end == std::string_view::npos ? before.size() + 1 : before.size() - line_end;
}

void Input::fail(const char* place, const std::string& cause) const {
  throw InputError(name_, place == nullptr ? 0 : line_of(place), cause);
}

}  // namespace heft
