// Evidence as CSV: each row under the header becomes a case, numbered by its line.
#include <fmt/format.h>

#include <unordered_map>
#include <utility>

#include "core/formats/csv_cells.hpp"
#include "core/formats/csv_header.hpp"
#include "core/formats/text.hpp"
#include "heft/errors.hpp"
#include "heft/files.hpp"

namespace heft {
namespace {

/// A cell that is longer than this is not repeated whole in a message.
constexpr std::size_t kLongestShown = 200;

/// The states of one variable, by the text that stands for each in a cell.
class StateNames {
 public:
  StateNames() = default;
  StateNames(const Model& model, Variable variable) {
    for (std::size_t index = 0; index < model.state_count(variable); ++index) {
      const auto state = static_cast<State>(index);
      states_.emplace(model.state_name(variable, state), state);
    }
  }

  std::optional<State> find(std::string_view cell) const {
    if (const auto state = exactly(unguarded(cell))) return state;
    const std::string_view name = unguarded(trimmed(cell));
    if (const auto state = exactly(name)) return state;
    if (const auto state = exactly(cell)) return state;
    // Data frames write a column of whole numbers this way once it has a blank cell.
    if (name.ends_with(".0") && name.find_first_not_of("-0123456789") == name.size() - 2) {
      return exactly(name.substr(0, name.size() - 2));
    }
    // Spreadsheets and data frames each save truth values in a letter case of their own.
    for (const std::string_view truth : {"true", "false"}) {
      if (is_keyword(name, truth)) return only_spelling_of(truth);
    }
    return std::nullopt;
  }

 private:
  std::optional<State> exactly(std::string_view name) const {
    const auto found = states_.find(name);
    return found == states_.end() ? std::nullopt : std::optional(found->second);
  }

  std::optional<State> only_spelling_of(std::string_view keyword) const {
    std::optional<State> found;
    for (const auto& [name, state] : states_) {
      if (!is_keyword(name, keyword)) continue;
      if (found) return std::nullopt;
      found = state;
    }
    return found;
  }

  std::unordered_map<std::string_view, State> states_;
};

class CaseReader {
 public:
  CaseReader(const std::string& path, Model model)
      : model_(std::move(model)), lines_(path), header_(read_csv_header(lines_, model_)) {
    for (const CsvColumn& column : header_.columns) {
      states_.push_back(column.kind == CsvColumn::Kind::variable
                            ? StateNames(model_, column.variable)
                            : StateNames());
    }
    last_row_ = lines_.number();
  }

  const std::vector<std::string>& notices() const { return header_.notices; }

  bool next(Case& row) {
    while (!line_) {
      line_ = lines_.next();
      if (!line_) return false;
      if (is_empty(*line_)) line_.reset();
    }
    row.observed.clear();
    row.problem.clear();
    // With one column, an empty line before a row is how a blank cell is written.
    row.number = last_row_ = header_.columns.size() == 1 ? last_row_ + 1 : lines_.number();
    if (row.number < lines_.number()) return true;
    try {
      read_cells(*std::exchange(line_, std::nullopt), row);
    } catch (const InputError& error) {
      row.observed.clear();
      row.problem = error.cause();
    }
    return true;
  }

 private:
  bool is_empty(std::string_view line) const {
    return trimmed(line).empty() && line.find(header_.separator) == std::string_view::npos;
  }

  void read_cells(std::string_view line, Case& row) {
    if (!cells_.split(line, header_.separator)) {
      throw InputError("a quote is left open or is out of place; a cell cannot span lines");
    }
    const std::size_t width = header_.columns.size();
    // There is no telling which cell is missing, so the others may be under the wrong names.
    if (cells_.size() < width) {
      throw InputError(
          fmt::format("the row has only {} of the header's {} cells", cells_.size(), width));
    }
    for (std::size_t index = 0; index < cells_.size(); ++index) {
      const std::string_view cell = cells_[index];
      if (cell.empty()) continue;
      if (const auto state = index < width ? states_[index].find(cell) : std::nullopt) {
        row.observed.emplace_back(header_.columns[index].variable, *state);
      } else if (!trimmed(cell).empty()) {
        refuse_unless_answer(index, unguarded(trimmed(cell)));
      }
    }
  }

  void refuse_unless_answer(std::size_t index, std::string_view cell) const {
    using enum CsvColumn::Kind;
    const auto [kind, named] =
        index < header_.columns.size() ? header_.columns[index] : CsvColumn{unnamed};
    if (kind == answer) return;
    if (kind == unnamed) {
      throw InputError(fmt::format("{} is in column {}, which has no name in the header",
                                   excerpt(cell), index + 1));
    }
    if (!is_utf8(cell)) {
      throw InputError(fmt::format("{} is not UTF-8; save the file as UTF-8 CSV", excerpt(cell)));
    }
    // The model's own refusal lists the nearest states.
    if (cell.size() <= kLongestShown) model_.state(named, cell);
    throw InputError(
        fmt::format("variable '{}' has no state {}", model_.variable_name(named), excerpt(cell)));
  }

  /// Holds the names that `states_` points into.
  Model model_;
  CsvLines lines_;
  CsvHeader header_;
  /// One for each column.
  std::vector<StateNames> states_;
  CsvCells cells_;
  /// The line that was read last, until it has been given out.
  std::optional<std::string_view> line_;
  /// The number of the last row that was given out.
  std::size_t last_row_ = 0;
};

}  // namespace

CaseFile open_cases(const std::string& path, const Model& model) {
  const auto reader = std::make_shared<CaseReader>(path, model);
  return {[reader](Case& row) { return reader->next(row); }, reader->notices()};
}

}  // namespace heft
