// The one tokenizer behind every text format. A reader says what it expects next, so no token is
// ever built or classified, and a number is converted as it is scanned.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "core/formats/input.hpp"
#include "core/formats/text.hpp"

namespace heft {

struct Syntax {
  /// Characters that are tokens on their own.
  std::string_view punctuation{};
  /// Characters that count as blanks.
  std::string_view separators{};
  /// What opens a comment that runs to the end of the line.
  std::string_view line_comment{};
  bool block_comments = false;
  /// Whether names may stand in double quotes.
  bool quotes = false;
  /// Whether line ends are tokens, in place of blanks.
  bool by_lines = false;
};

/// Each call that reads a token first skips blanks and comments. `what` completes the message
/// "expected ...".
class Tokenizer {
 public:
  /// `input` must outlive this.
  Tokenizer(const Input& input, const Syntax& syntax);

  const Input& input() const { return *input_; }
  /// Where the next token starts.
  const char* place() {
    skip_blanks();
    return at_;
  }
  void go_to(const char* place) { at_ = place; }
  /// Reads only `part` of the text from now on.
  void confine_to(std::string_view part) {
    at_ = part.data();
    end_ = at_ + part.size();
  }

  bool at_end() { return place() == end_; }
  /// Also true at the end of the text. For a syntax that goes by lines.
  bool at_line_end() { return at_end() || is_line_end(*at_); }
  /// The first character of the next token; NUL at the end.
  char peek() { return at_end() ? '\0' : *at_; }
  bool accept(char character) {
    if (at_end() || *at_ != character) return false;
    ++at_;
    return true;
  }
  void expect(char character);
  /// Matches a whole word in any letter case. `keyword` is in lower case.
  bool accept_keyword(std::string_view keyword);

  /// Everything up to a blank, a comment or punctuation; empty if one of those comes first.
  std::string_view word();
  /// A word, or what stands between quotes on one line.
  std::string_view word_or_quoted(std::string_view what);
  /// As `word_or_quoted`, for a name that is being declared: it must be printable UTF-8.
  std::string_view name(std::string_view what);
  /// As `word_or_quoted`, where a backslash escapes a quote, a backslash, `n` or `t`, and a string
  /// may span lines. What is too long for a name is cut off one byte past the limit.
  std::string word_or_escaped(std::string_view what);
  /// Skips a value that nothing needs: words, escaped strings and round brackets, up to and
  /// including a semicolon.
  void skip_value();
  /// Takes a round bracket if one is next, and counts it in `depth`.
  bool accept_bracket(std::size_t& depth);
  std::int64_t integer(std::string_view what);
  /// Refuses a number that is negative, or is not below `end`.
  std::size_t index(std::size_t end, std::string_view what);
  /// Correctly rounded. Refuses infinities, NaN, and what overflows or underflows a double.
  double real(std::string_view what);

  /// Takes the text up to the line's end as it stands, blanks and comments included.
  std::string_view rest_of_line();
  /// Skips free text up to and including `stop` outside quotes. False if the line ends first.
  bool skip_on_line_past(char stop);
  /// Moves past the next line end.
  void next_line() {
    if (at_ != end_ && !is_line_end(*at_)) rest_of_line();
    if (at_ != end_) ++at_;
  }

  /// Blames the next token.
  [[noreturn]] void fail_expecting(std::string_view what);

 private:
  enum class Kind : std::uint8_t { letter, comment_start, blank, boundary };

  static bool is_line_end(char c) { return c == '\n' || c == '\r'; }
  Kind kind_at(const char* at) const { return kinds_[static_cast<unsigned char>(*at)]; }
  bool ends_word(const char* at) const {
    return at == end_ || kind_at(at) >= Kind::blank ||
           (kind_at(at) == Kind::comment_start && opens_comment(at));
  }
  void skip_blanks() {
    const char* at = at_;
    while (at != end_ && kind_at(at) == Kind::blank) ++at;
    at_ = at;
    if (at != end_ && kind_at(at) == Kind::comment_start) [[unlikely]]
      skip_comments();
  }
  /// Appends digits to `value`, which may wrap, and returns where they end.
  const char* scan_digits(const char* at, std::uint64_t& value) const {
    for (; at != end_ && is_digit(*at); ++at) value = value * 10 + static_cast<unsigned>(*at - '0');
    return at;
  }
  bool opens_comment(const char* at) const;
  void skip_comments();
  /// The next quote on the line, or null.
  const char* closing_quote(const char* at) const;
  template <class Value>
  Value any_number(std::string_view what);

  const Input* input_;
  Syntax syntax_;
  const char* at_;
  const char* end_;
  std::array<Kind, 256> kinds_{};
};

inline std::string_view Tokenizer::word() {
  const char* const start = place();
  const char* stop = start;
  while (!ends_word(stop)) ++stop;
  at_ = stop;
  return {start, stop};
}

inline std::int64_t Tokenizer::integer(std::string_view what) {
  const bool negative = peek() == '-';
  const char* const digits = at_ + (negative ? 1 : 0);
  std::uint64_t magnitude = 0;
  const char* const stop = scan_digits(digits, magnitude);
  if (stop == digits || stop - digits > 18 || !ends_word(stop)) [[unlikely]] {
    return any_number<std::int64_t>(what);
  }
  at_ = stop;
  const auto value = static_cast<std::int64_t>(magnitude);
  return negative ? -value : value;
}

inline double Tokenizer::real(std::string_view what) {
  // Up to 15 digits and their power of ten are exact doubles, so one division rounds correctly.
  static constexpr std::array<double, 15> kPowersOfTen{1,   1e1, 1e2,  1e3,  1e4,  1e5,  1e6, 1e7,
                                                       1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14};
  const char* const start = place();
  std::uint64_t digits = 0;
  const char* const point = scan_digits(start, digits);
  const bool has_point = point != end_ && *point == '.';
  const char* const stop = has_point ? scan_digits(point + 1, digits) : point;
  if (point == start || stop - start > 15 || !ends_word(stop)) return any_number<double>(what);
  at_ = stop;
  const auto places = static_cast<std::size_t>(has_point ? stop - point - 1 : 0);
  return static_cast<double>(static_cast<std::int64_t>(digits)) / kPowersOfTen[places];
}

}  // namespace heft
