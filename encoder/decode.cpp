// Solutions as SAT solvers and samplers print them, turned back into states.
#include <fmt/format.h>

#include <algorithm>

#include "core/formats/tokenizer.hpp"
#include "encoder/variable_map.hpp"
#include "heft/files.hpp"

namespace heft {
namespace {

/// The `0:N` at the end of a solution lets a few bytes ask for any amount of memory.
constexpr std::size_t kMaxRepeatedBytes = std::size_t{256} << 20;

class SolutionReader {
 public:
  SolutionReader(const Input& input, const std::vector<EncodedVariable>& variables, Literal highest)
      : input_(input),
        tokens_(input, {.punctuation = ",:", .by_lines = true}),
        variables_(variables),
        highest_(highest),
        signs_(static_cast<std::size_t>(highest) + 1) {}

  std::vector<std::vector<State>> read() {
    for (; !tokens_.at_end(); tokens_.next_line()) {
      if (!is_remark()) read_line();
    }
    if (!assigned_.empty()) input_.fail(start_, "the last solution does not end in 0");
    return std::move(rows_);
  }

 private:
  bool is_remark() {
    const auto accept = [&](std::string_view keyword) { return tokens_.accept_keyword(keyword); };
    return tokens_.peek() == 'c' || accept("s") || accept("sat") || accept("unsat") ||
           accept("satisfiable") || accept("unsatisfiable");
  }

  /// Some samplers open a line with its number and a comma, and end it with no 0.
  bool accept_line_number() {
    const char* const start = tokens_.place();
    if (assigned_.empty() && is_digit(tokens_.peek()) && !tokens_.word().empty() &&
        tokens_.accept(',')) {
      return true;
    }
    tokens_.go_to(start);
    return false;
  }

  void read_line() {
    const bool is_numbered = !tokens_.accept('v') && accept_line_number();
    while (!tokens_.at_line_end()) {
      const char* const place = tokens_.place();
      if (assigned_.empty()) start_ = place;
      if (const std::int64_t literal = tokens_.integer("a literal"); literal != 0) {
        assign(literal, place);
      } else {
        end_solution();
        if (tokens_.accept(':')) repeat_last(tokens_.integer("how often the solution was drawn"));
      }
    }
    if (is_numbered && !assigned_.empty()) end_solution();
  }

  void assign(std::int64_t literal, const char* place) {
    if (literal > highest_ || literal < -highest_) {
      input_.fail(place, fmt::format("{} is not a literal of the encoding, which has {} variables",
                                     literal, highest_));
    }
    const auto variable = static_cast<std::size_t>(std::abs(literal));
    if (signs_[variable] != 0) {
      input_.fail(place,
                  fmt::format("a solution has variable {} twice; each must end in 0", variable));
    }
    signs_[variable] = literal > 0 ? 1 : -1;
    assigned_.push_back(variable);
  }

  /// 1 for true, -1 for false and 0 for not given.
  int truth_of(Literal literal) const {
    return signs_[static_cast<std::size_t>(std::abs(literal))] * (literal > 0 ? 1 : -1);
  }

  /// The state whose indicator is true, or else the only one whose indicator is not false.
  State state_of(const EncodedVariable& variable) const {
    const auto truth = [&](Literal literal) { return truth_of(literal); };
    const auto best = std::ranges::max_element(variable.indicators, {}, truth);
    const bool is_tied = std::ranges::count(variable.indicators, truth(*best), truth) > 1;
    if (truth(*best) < 0 || is_tied) {
      input_.fail(start_, fmt::format("this solution gives '{}' {}", variable.name,
                                      truth(*best) > 0   ? "more than one state"
                                      : truth(*best) < 0 ? "no state"
                                                         : "no state, as it leaves out literals"));
    }
    return static_cast<State>(best - variable.indicators.begin());
  }

  void end_solution() {
    std::vector<State>& row = rows_.emplace_back();
    row.reserve(variables_.size());
    for (const EncodedVariable& variable : variables_) row.push_back(state_of(variable));
    for (const std::size_t variable : assigned_) signs_[variable] = 0;
    assigned_.clear();
  }

  void repeat_last(std::int64_t times) {
    if (times < 1) input_.fail(start_, "a solution must be drawn at least once");
    const std::vector<State> row = rows_.back();
    const std::size_t row_bytes = 2 * sizeof(std::vector<State>) + row.size() * sizeof(State);
    const auto copies = static_cast<std::size_t>(times - 1);
    if (copies > (kMaxRepeatedBytes - repeated_bytes_) / row_bytes) {
      input_.fail(start_, fmt::format("repeated solutions take more than the limit of {} MiB",
                                      kMaxRepeatedBytes >> 20));
    }
    repeated_bytes_ += copies * row_bytes;
    rows_.insert(rows_.end(), copies, row);
  }

  const Input& input_;
  Tokenizer tokens_;
  const std::vector<EncodedVariable>& variables_;
  Literal highest_;
  /// The solution being read: where it starts, each variable's sign, and those that have one.
  const char* start_ = nullptr;
  std::vector<std::int8_t> signs_;
  std::vector<std::size_t> assigned_;
  std::vector<std::vector<State>> rows_;
  std::size_t repeated_bytes_ = 0;
};

}  // namespace

DecodedSolutions decode(const std::string& encoded_path, const std::string& solutions_path) {
  if (encoded_path == "-" && solutions_path == "-") {
    throw UsageError("the encoding and the solutions cannot both come from standard input");
  }
  const std::string encoding = read_file(encoded_path);
  const Input map(encoding, input_name(encoded_path));
  const auto highest =
      static_cast<Literal>(parse(encoding, {"cnf", ""}, map.name()).variable_count());
  DecodedSolutions decoded{read_variable_map(map, highest), {}};

  const std::string solutions = read_file(solutions_path);
  const Input input(solutions, input_name(solutions_path));
  decoded.rows = SolutionReader(input, decoded.variables, highest).read();
  return decoded;
}

}  // namespace heft
