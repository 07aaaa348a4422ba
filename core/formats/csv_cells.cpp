// libcsv does the splitting. It also drops the spaces round a cell that is not in quotes.
#include "core/formats/csv_cells.hpp"

#include <algorithm>
#include <new>

#include "core/model/option_table.hpp"

namespace heft {
namespace {

bool needs_guard(std::string_view text) {
  // A name that looks guarded already is guarded again, or it would read back as another name.
  text.remove_prefix(std::min(text.find_first_not_of('\''), text.size()));
  // A lone sign and a signed number are common names of states, and neither is run.
  if (text.size() < 2) return false;
  if (text.front() == '+' || text.front() == '-') return !parse_real(text.substr(1));
  return std::string_view("=@\t\r").find(text.front()) != std::string_view::npos;
}

}  // namespace

std::string csv_field(std::string_view text) {
  // Semicolons and tabs separate fields in some spreadsheets.
  const bool quoted = text.empty() || text.front() == ' ' || text.back() == ' ' ||
                      text.find_first_of(",;\"\t\r\n") != std::string_view::npos;
  std::string field = quoted ? "\"" : "";
  if (needs_guard(text)) field += '\'';
  for (const char letter : text) field.append(letter == '"' ? 2 : 1, letter);
  if (quoted) field += '"';
  return field;
}

std::string_view unguarded(std::string_view cell) {
  return cell.starts_with('\'') && needs_guard(cell) ? cell.substr(1) : cell;
}

std::string_view trimmed(std::string_view cell) {
  for (std::size_t before = 0; before != cell.size();) {
    before = cell.size();
    for (const std::string_view space : {" ", "\t", "\xC2\xA0"}) {
      if (cell.starts_with(space)) cell.remove_prefix(space.size());
      if (cell.ends_with(space)) cell.remove_suffix(space.size());
    }
  }
  return cell;
}

CsvCells::CsvCells() { csv_init(&parser_, CSV_STRICT | CSV_STRICT_FINI); }

bool CsvCells::split(std::string_view line, char separator) {
  text_.clear();
  ends_.resize(1);
  // With room for everything, the callback cannot throw through the library's C frames.
  text_.reserve(line.size());
  ends_.reserve(static_cast<std::size_t>(std::ranges::count(line, separator)) + 2);
  const auto add_cell = [](void* bytes, std::size_t size, void* self) {
    CsvCells& cells = *static_cast<CsvCells*>(self);
    cells.text_.append(static_cast<const char*>(bytes), size);
    cells.ends_.push_back(cells.text_.size());
  };
  csv_set_delim(&parser_, static_cast<unsigned char>(separator));
  // The library's buffer grows by this much at a time, so a long cell needs only one step.
  csv_set_blk_size(&parser_, line.size() + 2);
  if (csv_parse(&parser_, line.data(), line.size(), add_cell, nullptr, this) == line.size() &&
      csv_fini(&parser_, add_cell, nullptr, this) == 0) {
    return true;
  }
  if (csv_error(&parser_) != CSV_EPARSE) throw std::bad_alloc();
  const auto options = static_cast<unsigned char>(csv_get_opts(&parser_));
  csv_free(&parser_);
  csv_init(&parser_, options);
  return false;
}

}  // namespace heft
