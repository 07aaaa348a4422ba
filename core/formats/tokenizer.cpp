// The tokenizer's rarer paths: comments, quotes, unusual numbers and complaints.
#include "core/formats/tokenizer.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

namespace heft {

Tokenizer::Tokenizer(const Input& input, const Syntax& syntax)
    : input_(&input), syntax_(syntax), at_(input.text().data()), end_(at_ + input.text().size()) {
  const auto mark = [this](std::string_view characters, Kind kind) {
    for (const char c : characters) kinds_[static_cast<unsigned char>(c)] = kind;
  };
  // 0x1A ends files that were written under DOS.
  mark(" \t\f\v\x1A", Kind::blank);
  mark(syntax.separators, Kind::blank);
  mark("\r\n", syntax.by_lines ? Kind::boundary : Kind::blank);
  mark(syntax.punctuation, Kind::boundary);
  mark(syntax.line_comment.substr(0, 1), Kind::comment_start);
  if (syntax.block_comments) mark("/", Kind::comment_start);
  if (syntax.quotes) mark("\"", Kind::boundary);
}

bool Tokenizer::opens_comment(const char* at) const {
  const std::string_view rest(at, end_);
  return (!syntax_.line_comment.empty() && rest.starts_with(syntax_.line_comment)) ||
         (syntax_.block_comments && rest.starts_with("/*"));
}

void Tokenizer::skip_comments() {
  while (at_ != end_) {
    const std::string_view rest(at_, end_);
    if (kind_at(at_) == Kind::blank) {
      ++at_;
    } else if (!opens_comment(at_)) {
      return;
    } else if (rest.starts_with("/*")) {
      const std::size_t close = rest.find("*/", 2);
      if (close == std::string_view::npos) input_->fail(at_, "a comment is never closed by */");
      at_ += close + 2;
    } else {
      rest_of_line();
    }
  }
}

void Tokenizer::expect(char character) {
  if (!accept(character)) fail_expecting(fmt::format("'{}'", character));
}

bool Tokenizer::accept_keyword(std::string_view keyword) {
  if (lower_case(peek()) != keyword.front()) return false;
  const char* const start = at_;
  if (is_keyword(word(), keyword)) return true;
  at_ = start;
  return false;
}

const char* Tokenizer::closing_quote(const char* at) const {
  at = std::find_if(at, end_, [](char c) { return c == '"' || is_line_end(c); });
  return at != end_ && *at == '"' ? at : nullptr;
}

bool Tokenizer::skip_on_line_past(char stop) {
  while (at_ != end_ && !is_line_end(*at_)) {
    const char c = *at_++;
    if (c == stop) return true;
    if (const char* const close = c == '"' ? closing_quote(at_) : nullptr) at_ = close + 1;
  }
  return false;
}

std::string_view Tokenizer::word_or_quoted(std::string_view what) {
  if (syntax_.quotes && accept('"')) {
    const char* const start = at_;
    at_ = closing_quote(start);
    if (at_ == nullptr) input_->fail(start, "a quote is not closed on its line");
    return {start, at_++};
  }
  const std::string_view found = word();
  if (found.empty()) fail_expecting(what);
  return found;
}

std::string_view Tokenizer::name(std::string_view what) {
  const std::string_view found = word_or_quoted(what);
  input_->check_name(found.data(), found);
  return found;
}

std::string Tokenizer::word_or_escaped(std::string_view what) {
  const char* const start = place();
  if (!accept('"')) return std::string(word_or_quoted(what).substr(0, kMaxNameBytes + 1));
  constexpr std::string_view kEscapes = "\"\\nt";
  constexpr std::string_view kMeanings = "\"\\\n\t";
  std::string text;
  while (at_ != end_) {
    const char c = *at_++;
    if (c == '"') return text;
    const std::size_t escape = c == '\\' && at_ != end_ ? kEscapes.find(*at_) : kEscapes.size();
    if (text.size() <= kMaxNameBytes) text += escape < kEscapes.size() ? kMeanings[escape] : c;
    if (escape < kEscapes.size()) ++at_;
  }
  input_->fail(start, "a quote is never closed");
}

bool Tokenizer::accept_bracket(std::size_t& depth) {
  if (depth > 0 && accept(')')) {
    --depth;
    return true;
  }
  if (!accept('(')) return false;
  if (++depth > kMaxNesting) {
    input_->fail(at_, fmt::format("brackets nest deeper than the limit of {}", kMaxNesting));
  }
  return true;
}

void Tokenizer::skip_value() {
  for (std::size_t depth = 0; depth > 0 || !accept(';');) {
    if (!accept_bracket(depth)) word_or_escaped(depth > 0 ? "')'" : "';'");
  }
}

std::size_t Tokenizer::index(std::size_t end, std::string_view what) {
  const char* const start = place();
  const std::int64_t value = integer(what);
  if (value >= 0 && static_cast<std::size_t>(value) < end) return static_cast<std::size_t>(value);
  input_->fail(start, fmt::format("expected {}, from 0 to {}, but found {}", what,
                                  static_cast<std::int64_t>(end) - 1, value));
}

template <class Value>
Value Tokenizer::any_number(std::string_view what) {
  const std::string_view found = word();
  const std::size_t sign = found.starts_with('+') && !found.starts_with("+-") ? 1 : 0;
  Value value{};
  const auto [stop, error] = std::from_chars(found.data() + sign, at_, value);
  if (stop == at_ && error == std::errc::result_out_of_range) {
    input_->fail(
        found.data(),
        fmt::format("the number {} is too {}", excerpt(found),
                    std::is_integral_v<Value> ? "large" : "small or too large for a double"));
  }
  if (stop != at_ || error != std::errc() || !std::isfinite(value)) {
    at_ = found.data();
    fail_expecting(what);
  }
  // Adding zero turns -0.0 into 0.0.
  return value + Value{};
}

template double Tokenizer::any_number(std::string_view);
template std::int64_t Tokenizer::any_number(std::string_view);

std::string_view Tokenizer::rest_of_line() {
  const char* const start = at_;
  at_ = std::find_if(start, end_, [](char c) { return is_line_end(c); });
  return {start, at_};
}

void Tokenizer::fail_expecting(std::string_view what) {
  const char* const start = place();
  if (at_end()) {
    const std::size_t last = input_->text().find_last_not_of("\r\n");
    input_->fail(last == std::string_view::npos ? nullptr : input_->text().data() + last,
                 fmt::format("expected {}, but the file ends", what));
  }
  if (at_line_end()) input_->fail(start, fmt::format("expected {}, but the line ends", what));
  const std::string_view found(start, std::max<std::size_t>(word().size(), 1));
  input_->fail(start, fmt::format("expected {}, but found {} at column {}", what, excerpt(found),
                                  input_->column_of(start)));
}

}  // namespace heft
