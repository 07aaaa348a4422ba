// An exact rational number, such as a weight as a file wrote it. It keeps its text, so that nothing
// pays for exact arithmetic until that is needed.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "heft/weight.hpp"

namespace heft {

class Number {
 public:
  Number() = default;
  /// Throws InputError unless `value` is finite.
  Number(double value);                      // NOLINT(google-explicit-constructor)
  Number(Weight value) : rounded_(value) {}  // NOLINT(google-explicit-constructor)

  /// Reads a decimal (`-0.25`, `1e-400`) or a ratio of two (`1/3`). Empty if the text is neither,
  /// divides by zero, or has a decimal exponent beyond plus or minus a million.
  static std::optional<Number> parse(std::string_view text);

  /// Within a relative 2^-52 of the number.
  Weight rounded() const { return rounded_; }
  /// The text that was parsed; empty if `rounded()` is the number itself.
  const std::string& text() const { return text_; }
  /// `text()`, or else a decimal that reads back as the same `rounded()`.
  std::string to_string() const;

  /// These are exact.
  Number one_minus() const;
  friend Number operator*(const Number& a, const Number& b);
  friend bool operator==(const Number& a, const Number& b);

 private:
  Number(Weight rounded, std::string text) : rounded_(rounded), text_(std::move(text)) {}

  Weight rounded_;
  std::string text_;
};

}  // namespace heft
