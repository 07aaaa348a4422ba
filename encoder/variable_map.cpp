// A line `c heft variable "NAME"` is followed by a line `c heft state LITERAL "NAME"` for each
// state. Names are percent-encoded down to printable ASCII, so no reader can find a line end in
// one.
#include "encoder/variable_map.hpp"

#include <fmt/format.h>

#include <charconv>

#include "core/formats/tokenizer.hpp"

namespace heft {
namespace {

std::string escaped(std::string_view name) {
  std::string text;
  for (const char c : name) {
    if (c >= ' ' && c <= '~' && c != '"' && c != '%') {
      text += c;
    } else {
      text += fmt::format("%{:02X}", static_cast<unsigned char>(c));
    }
  }
  return text;
}

std::string read_escaped(Tokenizer& tokens) {
  const std::string_view text = tokens.name("a name");
  std::string name;
  for (std::size_t at = 0; at < text.size(); ++at) {
    auto byte = static_cast<unsigned char>(text[at]);
    if (byte == '%') {
      const std::string_view digits = text.substr(at + 1, 2);
      const char* const stop =
          std::from_chars(digits.data(), digits.data() + digits.size(), byte, 16).ptr;
      if (stop - digits.data() != 2) {
        tokens.input().fail(text.data(), "'%' in a name needs two hexadecimal digits after it");
      }
      at += 2;
    }
    name += static_cast<char>(byte);
  }
  if (!is_utf8(name)) tokens.input().fail(text.data(), "a name is not UTF-8");
  return name;
}

void read_state(Tokenizer& tokens, Literal highest, EncodedVariable& variable) {
  const char* const place = tokens.place();
  const std::int64_t literal = tokens.integer("a literal");
  if (literal == 0 || literal > highest || literal < -highest) {
    tokens.input().fail(place, fmt::format("{} is not a literal of this formula", literal));
  }
  if (variable.states.size() == Network::kMaxStates) {
    tokens.input().fail(place, fmt::format("'{}' has more than the limit of {} states",
                                           variable.name, Network::kMaxStates));
  }
  variable.indicators.push_back(static_cast<Literal>(literal));
  variable.states.push_back(read_escaped(tokens));
}

}  // namespace

std::string write_variable_map(const std::vector<EncodedVariable>& variables) {
  std::string text;
  for (const EncodedVariable& variable : variables) {
    text += fmt::format("c heft variable \"{}\"\n", escaped(variable.name));
    for (std::size_t state = 0; state < variable.states.size(); ++state) {
      text += fmt::format("c heft state {} \"{}\"\n", variable.indicators[state],
                          escaped(variable.states[state]));
    }
  }
  return text;
}

std::vector<EncodedVariable> read_variable_map(const Input& input, Literal highest) {
  std::vector<EncodedVariable> variables;
  for (Tokenizer tokens(input, {.quotes = true, .by_lines = true}); !tokens.at_end();
       tokens.next_line()) {
    if (!tokens.accept_keyword("c") || !tokens.accept_keyword("heft")) continue;
    if (tokens.accept_keyword("variable")) {
      variables.push_back({read_escaped(tokens), {}, {}});
    } else if (tokens.accept_keyword("state")) {
      if (variables.empty()) input.fail(tokens.place(), "a state comes before any variable");
      read_state(tokens, highest, variables.back());
    }
  }
  if (variables.empty()) {
    input.fail(nullptr, "has no 'c heft variable' lines; give the file that heft encode wrote");
  }
  for (const EncodedVariable& variable : variables) {
    if (!variable.states.empty()) continue;
    input.fail(nullptr, fmt::format("'{}' has no 'c heft state' lines", variable.name));
  }
  return variables;
}

}  // namespace heft
