// Escaping for terminals and CSV, and bars.
#include "tools/text.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>

#include "core/model/option_table.hpp"

namespace heft::tools {
namespace {

bool looks_like_formula(std::string_view text) {
  // A lone sign and a signed number are common names of states, and neither is run.
  if (text.size() < 2) return false;
  if (text.front() == '+' || text.front() == '-') return !parse_real(text.substr(1));
  return std::string_view("=@\t\r").find(text.front()) != std::string_view::npos;
}

}  // namespace

std::string printable(std::string_view text) {
  std::string shown;
  shown.reserve(text.size());
  for (const char letter : text) {
    const auto code = static_cast<unsigned char>(letter);
    if (code < 0x20 || code == 0x7f) {
      shown += fmt::format("\\x{:02x}", code);
    } else {
      shown += letter;
    }
  }
  return shown;
}

std::string csv_field(std::string_view text) {
  // Semicolons and tabs separate fields in some spreadsheets.
  const bool quoted = text.empty() || text.front() == ' ' || text.back() == ' ' ||
                      text.find_first_of(",;\"\t\r\n") != std::string_view::npos;
  std::string field = quoted ? "\"" : "";
  if (looks_like_formula(text)) field += '\'';
  for (const char letter : text) field.append(letter == '"' ? 2 : 1, letter);
  if (quoted) field += '"';
  return field;
}

std::string bar(double fraction, std::size_t cells) {
  constexpr std::array parts{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
  const double share = std::fmin(std::fmax(fraction, 0), 1);
  const auto eighths =
      static_cast<std::size_t>(std::lround(share * static_cast<double>(8 * cells)));
  std::string drawn;
  for (std::size_t cell = 0; cell < eighths / 8; ++cell) drawn += "█";
  return drawn + parts[eighths % 8];
}

}  // namespace heft::tools
