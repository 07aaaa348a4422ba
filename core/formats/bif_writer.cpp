// BIF with a labelled line for each row, since readers disagree on the order of a flat table.
#include <fmt/format.h>

#include "core/formats/network_writers.hpp"

namespace heft {
namespace {

std::string_view name_flaw(std::string_view name) {
  return name.find('"') != std::string_view::npos ? "has a double quote" : "";
}

/// Some readers take no quotes, so only a name that needs them gets them.
std::string spelled(const std::string& name) {
  const bool is_word = !name.empty() && name.find_first_of("{}()[];|, \t") == std::string::npos &&
                       name.find("//") == std::string::npos && name.find("/*") == std::string::npos;
  return is_word ? name : '"' + name + '"';
}

using Spellings = std::vector<std::vector<std::string>>;

void write_table(const Network& network, const Factor& table, const Spellings& states,
                 OutputFile& file) {
  RowCursor row(network, table);
  std::string text = "probability ( " + spelled(network.name(table.scope.back()));
  for (std::size_t i = 0; i < row.parents().size(); ++i) {
    (text += i == 0 ? " | " : ", ") += spelled(network.name(row.parents()[i]));
  }
  file.write(text + " ) {\n");
  for (; !row.at_end(); row.next()) {
    text.clear();
    for (std::size_t i = 0; i < row.parents().size(); ++i) {
      (text += i == 0 ? "  (" : ", ") += states[row.parents()[i]][row.parent_states()[i]];
    }
    file.write(text += text.empty() ? "  table " : ") ");
    write_numbers(row.values(), ", ", file);
    file.write(";\n");
  }
  file.write("}\n");
}

}  // namespace

void write_bif(const Network& network, OutputFile& file) {
  require_writable(network, "BIF", name_flaw, name_flaw);
  file.write("network unknown {\n}\n");
  Spellings states(network.variable_count());
  for (Variable variable = 0; variable < network.variable_count(); ++variable) {
    for (const std::string& state : network.states(variable)) {
      states[variable].push_back(spelled(state));
    }
    file.write(fmt::format("variable {} {{\n  type discrete [ {} ] {{ {} }};\n}}\n",
                           spelled(network.name(variable)), states[variable].size(),
                           fmt::join(states[variable], ", ")));
  }
  for (const Factor& table : network.factors()) write_table(network, table, states, file);
}

}  // namespace heft
