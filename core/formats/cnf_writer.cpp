// Both literals of a weighted variable get a line, since readers disagree on a missing one.
#include "core/formats/cnf_writer.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>

namespace heft {
namespace {

void write_list(std::string_view opening, std::span<const Literal> literals, OutputFile& file) {
  fmt::memory_buffer line;
  line.append(opening);
  for (const Literal literal : literals) {
    line.append(std::string_view(fmt::format_int(literal).c_str()));
    line.push_back(' ');
  }
  line.append(std::string_view("0\n"));
  file.write({line.data(), line.size()});
}

void write_weights(const Formula& formula, OutputFile& file) {
  const Number one(1.0);
  for (const Literal variable : formula.shown_variables()) {
    if (formula.weight(variable) == one && formula.weight(-variable) == one) continue;
    for (const Literal literal : {variable, -variable}) {
      file.write(fmt::format(FMT_COMPILE("c p weight {} {} 0\n"), literal,
                             formula.weight(literal).to_string()));
    }
  }
}

}  // namespace

void write_cnf(const Formula& formula, std::string_view comments, OutputFile& file) {
  const auto& projection = formula.projection();
  file.write(fmt::format("c t {}{}mc\np cnf {} {}\n", projection ? "p" : "",
                         formula.is_weighted() ? "w" : "", formula.variable_count(),
                         formula.clauses().size() + formula.xors().size()));
  file.write(comments);
  if (projection) write_list("c p show ", *projection, file);
  if (formula.is_weighted()) write_weights(formula, file);
  for (const auto clause : formula.clauses()) write_list("", clause, file);
  for (const auto literals : formula.xors()) write_list("x ", literals, file);
}

}  // namespace heft
