// Reads files through zlib, which passes plain ones on as they are.
#include "core/formats/input_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <system_error>

#include "core/formats/input.hpp"

namespace heft {
namespace {

constexpr unsigned kPieceBytes = 1U << 16;

std::string last_system_error() { return std::generic_category().message(errno); }

}  // namespace

InputFile::InputFile(const std::string& path)
    : name_(input_name(path)),
      piece_(kPieceBytes, '\0'),
      descriptor_(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC)),
      file_(nullptr, gzclose) {
  if (descriptor_ < 0) fail("cannot be opened: " + last_system_error());
  file_.reset(gzdopen(descriptor_, "rb"));
  if (!file_) {
    close(descriptor_);
    throw std::bad_alloc();
  }
  gzbuffer(file_.get(), kPieceBytes / 2);
}

std::string_view InputFile::next_piece() {
  const int count = gzread(file_.get(), piece_.data(), kPieceBytes);
  if (count > 0) {
    const std::string_view piece(piece_.data(), static_cast<std::size_t>(count));
    if (piece.find('\0') != std::string_view::npos) {
      fail("holds NUL bytes, so it is binary or UTF-16; save it as UTF-8 text");
    }
    return piece;
  }
  int code = Z_OK;
  gzerror(file_.get(), &code);
  if (code == Z_OK) return {};
  if (code == Z_MEM_ERROR) throw std::bad_alloc();
  if (code == Z_ERRNO) fail("cannot be read: " + last_system_error());
  fail(code == Z_BUF_ERROR ? "the gzip stream is cut off" : "the gzip stream is damaged");
}

bool InputFile::is_packed() const { return gzdirect(file_.get()) == 0; }

std::size_t InputFile::stated_size() const {
  struct stat status{};
  if (fstat(descriptor_, &status) != 0 || !S_ISREG(status.st_mode)) return 0;
  if (!is_packed()) return static_cast<std::size_t>(status.st_size);
  // A gzip file ends with its unpacked size (RFC 1952).
  std::array<unsigned char, 4> tail{};
  if (pread(descriptor_, tail.data(), tail.size(), status.st_size - 4) != 4) return 0;
  std::size_t stated = 0;
  for (std::size_t i = tail.size(); i-- > 0;) stated = stated << 8 | tail[i];
  return stated;
}

void InputFile::fail(const std::string& cause) const { throw InputError(name_, 0, cause); }

}  // namespace heft
