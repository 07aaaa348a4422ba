// A formula as straight-line code that tests 512 assignments to its support at once, one in each
// bit.
//
// The variables are put in an order in which gates follow their inputs, and each clause is given to
// its last variable. A variable then takes the value that its clauses force. Where they force none
// it is guessed, and a lane that fails after a guess proves nothing and is left undecided.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/sat/cnf.hpp"

namespace heft {

/// A truth value in each lane.
struct alignas(64) Slice {
  static constexpr std::size_t kLaneBits = 9;
  std::array<std::uint64_t, 8> words{};

  bool operator[](std::size_t lane) const { return (words[lane / 64] >> lane % 64 & 1) != 0; }
};

struct SliceProgram {
  enum Kind : std::uint8_t { given, forced, guessed };

  SliceProgram(const Cnf& cnf, std::span<const Variable> support);

  /// For each variable: its kind; its literal that is true only where it must be; and for that
  /// literal and then its opposite, the number of clauses, each as its length and its other
  /// literals.
  std::vector<std::uint32_t> code;
};

struct SliceVerdict {
  Slice satisfied;
  Slice undecided;
  /// How much of the code ran before every lane had failed.
  std::size_t words_run = 0;
};

/// `values` is by literal, and must hold both literals of each variable of the support. Only the
/// lanes of `live` are reported.
SliceVerdict run_slices(const SliceProgram& program, Slice* values, const Slice& live);

}  // namespace heft
