// A real number with a double's 53 bits and a 64-bit exponent, so that no product of weights can
// overflow or underflow. Each operation rounds once, as a double's does.
#pragma once

#include <bit>
#include <cmath>
#include <compare>
#include <cstdint>
#include <string>

namespace heft {

class Weight {
 public:
  constexpr Weight() = default;
  /// `value` must be finite.
  Weight(double value) : Weight(value, 0) {}  // NOLINT(google-explicit-constructor)
  /// `value` times two to the power of `exponent`.
  Weight(double value, std::int64_t exponent) {
    const auto bits = std::bit_cast<std::uint64_t>(value);
    const auto field = static_cast<std::int64_t>((bits & kExponentMask) >> 52);
    if (field != 0) [[likely]] {
      mantissa_ = std::bit_cast<double>((bits & ~kExponentMask) | (std::uint64_t{1022} << 52));
      exponent_ = exponent + field - 1022;
    } else if (value != 0) {
      int shift = 0;
      mantissa_ = std::frexp(value, &shift);
      exponent_ = exponent + shift;
    }
  }

  /// Two to the given power; zero for minus infinity.
  static Weight from_log2(double log2);

  /// Zero, or of a magnitude in [0.5, 1).
  double mantissa() const { return mantissa_; }
  std::int64_t exponent() const { return exponent_; }
  bool is_zero() const { return mantissa_ == 0; }
  bool is_negative() const { return mantissa_ < 0; }
  Weight abs() const { return is_negative() ? -*this : *this; }

  /// Logarithms of the magnitude; minus infinity for zero.
  double log2() const { return std::log2(std::abs(mantissa_)) + static_cast<double>(exponent_); }
  double log10() const;
  /// Zero or infinite outside a double's range.
  double to_double() const;
  /// In decimal, rounded to at most `digits` significant digits.
  std::string to_string(int digits = 15) const;

  Weight operator-() const {
    Weight negated = *this;
    if (!is_zero()) negated.mantissa_ = -mantissa_;
    return negated;
  }
  friend Weight operator*(Weight a, Weight b) {
    return {a.mantissa_ * b.mantissa_, a.exponent_ + b.exponent_};
  }
  /// `b` must not be zero.
  friend Weight operator/(Weight a, Weight b) {
    return {a.mantissa_ / b.mantissa_, a.exponent_ - b.exponent_};
  }
  friend Weight operator+(Weight a, Weight b) {
    if (a.is_zero()) return b;
    if (b.is_zero()) return a;
    const Weight large = a.exponent_ >= b.exponent_ ? a : b;
    const Weight small = a.exponent_ >= b.exponent_ ? b : a;
    const std::int64_t gap = large.exponent_ - small.exponent_;
    if (gap > 64) return large;
    const auto shift = std::bit_cast<double>(static_cast<std::uint64_t>(1023 - gap) << 52);
    return {large.mantissa_ + small.mantissa_ * shift, large.exponent_};
  }
  friend Weight operator-(Weight a, Weight b) { return a + -b; }
  Weight& operator*=(Weight other) { return *this = *this * other; }
  Weight& operator/=(Weight other) { return *this = *this / other; }
  Weight& operator+=(Weight other) { return *this = *this + other; }

  friend bool operator==(Weight a, Weight b) = default;
  friend std::partial_ordering operator<=>(Weight a, Weight b) { return (a - b).mantissa_ <=> 0.0; }

 private:
  static constexpr std::uint64_t kExponentMask = std::uint64_t{0x7ff} << 52;

  double mantissa_ = 0;
  std::int64_t exponent_ = 0;
};

}  // namespace heft
