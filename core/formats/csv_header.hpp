// The header of an evidence CSV: which line it is, what separates its cells, and what they name.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/formats/csv_lines.hpp"
#include "heft/model.hpp"

namespace heft {

/// The columns that come before the posteriors in a CSV of answers.
inline constexpr std::array<std::string_view, 5> kAnswerColumns{"row", "status", "error",
                                                                "guarantee", "log10_evidence"};

struct CsvColumn {
  /// An `answer` is a column that heft writes: one of `kAnswerColumns`, or `variable=state`.
  enum class Kind : std::uint8_t { variable, answer, unnamed, unknown };
  Kind kind = Kind::unknown;
  Variable variable = 0;
};

struct CsvHeader {
  char separator = ',';
  /// None is `unknown`, and no variable stands twice.
  std::vector<CsvColumn> columns;
  /// What was passed over.
  std::vector<std::string> notices;
};

/// Reads up to the header, past any title. Throws InputError if there is none.
CsvHeader read_csv_header(CsvLines& lines, const Model& model);

}  // namespace heft
