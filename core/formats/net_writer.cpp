// Hugin's NET language, with a table nested in one pair of brackets for each of its variables.
#include "core/formats/network_writers.hpp"
#include "core/formats/text.hpp"

namespace heft {
namespace {

std::string_view variable_flaw(std::string_view name) {
  const auto is_allowed = [](char c) {
    return is_digit(c) || c == '_' || (lower_case(c) >= 'a' && lower_case(c) <= 'z');
  };
  if (!name.empty() && !is_digit(name.front()) && std::ranges::all_of(name, is_allowed)) return "";
  return "is not an ASCII letter or _ followed by letters, digits and _";
}

std::string_view no_flaw(std::string_view /*name*/) { return ""; }

void write_node(const Network& network, Variable variable, OutputFile& file) {
  std::string text = "node " + network.name(variable) + "\n{\n  states = (";
  for (const std::string& state : network.states(variable)) {
    text += " \"";
    for (const char c : state) (text += c == '"' || c == '\\' ? "\\" : "") += c;
    text += '"';
  }
  file.write(text + " );\n}\n");
}

/// How many lists start with this row, its own included.
std::size_t opened_lists(const RowCursor& row) {
  const std::vector<State>& states = row.parent_states();
  const auto moved = std::find_if(states.rbegin(), states.rend(), [](State s) { return s != 0; });
  return static_cast<std::size_t>(moved - states.rbegin()) + 1;
}

void write_table(const Network& network, const Factor& table, OutputFile& file) {
  RowCursor row(network, table);
  std::string heading = "potential ( " + network.name(table.scope.back());
  if (!row.parents().empty()) heading += " |";
  for (const Variable parent : row.parents()) heading += ' ' + network.name(parent);
  file.write(heading + " )\n{\n  data =");
  while (!row.at_end()) {
    file.write("\n    " + std::string(opened_lists(row), '('));
    write_numbers(row.values(), " ", file);
    // As many lists end here as start with the next row, and after the last comes the first again.
    row.next();
    file.write(std::string(opened_lists(row), ')'));
  }
  file.write(";\n}\n");
}

}  // namespace

void write_net(const Network& network, OutputFile& file) {
  require_writable(network, "Hugin's .net", variable_flaw, no_flaw);
  file.write("net\n{\n}\n");
  for (Variable variable = 0; variable < network.variable_count(); ++variable) {
    write_node(network, variable, file);
  }
  for (const Factor& table : network.factors()) write_table(network, table, file);
}

}  // namespace heft
