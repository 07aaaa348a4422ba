// Reads through zlib, which passes plain files on as they are.
#include "core/formats/csv_lines.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <utility>

#include "core/formats/input.hpp"

namespace heft {
namespace {

constexpr unsigned kChunkBytes = 1U << 16;

std::string because(std::string_view what) {
  return fmt::format("{}: {}", what, std::generic_category().message(errno));
}

}  // namespace

CsvLines::CsvLines(const std::string& path)
    : name_(input_name(path)),
      file_(path == "-" ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path.c_str(), "rbe"), gzclose) {
  if (!file_) throw InputError(name_, 0, because("cannot be opened"));
  chunk_.resize(kChunkBytes);
}

bool CsvLines::refill() {
  const int count = gzread(file_.get(), chunk_.data(), kChunkBytes);
  if (count <= 0) {
    int code = Z_OK;
    gzerror(file_.get(), &code);
    if (code == Z_OK) return false;
    if (code == Z_MEM_ERROR) throw std::bad_alloc();
    throw InputError(
        name_, 0,
        code == Z_ERRNO ? because("cannot be read") : "the gzip stream is cut off or damaged");
  }
  unread_ = {chunk_.data(), static_cast<std::size_t>(count)};
  if (unread_.find('\0') != std::string_view::npos) {
    throw InputError(name_, 0, "holds NUL bytes, so it is binary or UTF-16; save it as UTF-8 CSV");
  }
  return true;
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
          name_, number_ + 1,
          fmt::format("the line is longer than the limit of {} MiB", kMaxLineBytes >> 20));
    }
    is_complete = end != unread_.end();
    if (is_complete) ended_in_return_ = *end++ == '\r';
    unread_ = {end, unread_.end()};
  }
  if (!is_complete && line_.empty()) return std::nullopt;
  return ++number_ == 1 ? Input(line_, name_).text() : line_;
}

}  // namespace heft
