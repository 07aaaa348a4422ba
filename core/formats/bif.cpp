// The Bayesian Interchange Format, as JavaBayes, bnlearn, pgmpy and aGrUM write it. Commas count as
// blanks and the bar is optional, which makes one grammar of all their dialects.
#include <fmt/format.h>

#include <optional>

#include "core/formats/readers.hpp"
#include "core/formats/table_rows.hpp"
#include "core/formats/tokenizer.hpp"

namespace heft {
namespace {

constexpr Syntax kSyntax{.punctuation = "{}()[];|",
                         .separators = ",",
                         .line_comment = "//",
                         .block_comments = true,
                         .quotes = true};

/// `default` rows let a few bytes ask for any amount of memory.
constexpr std::size_t kMaxDefaultEntries = Network::kMaxTableEntries;

class BifReader {
 public:
  explicit BifReader(const Input& input) : input_(input), tokens_(input, kSyntax) {}

  Network read() {
    while (!tokens_.at_end()) {
      if (tokens_.accept_keyword("variable")) {
        read_variable();
      } else if (tokens_.accept_keyword("probability")) {
        read_probability(/*may_wait=*/true);
      } else if (tokens_.accept_keyword("network")) {
        while (!tokens_.accept('{')) tokens_.word_or_quoted("'{'");
        if (has_statement()) tokens_.fail_expecting("'property' or '}'");
      } else if (!tokens_.accept(';')) {
        tokens_.fail_expecting("'network', 'variable' or 'probability'");
      }
    }
    for (const char* const place : waiting_) {
      tokens_.go_to(place);
      read_probability(/*may_wait=*/false);
    }
    check_whole_network();
    return std::move(network_);
  }

 private:
  /// Moves to a block's next statement that is not a property, or past its closing brace.
  bool has_statement() {
    while (!tokens_.accept('}')) {
      if (tokens_.accept_keyword("property")) {
        skip_property();
      } else if (!tokens_.accept(';')) {
        return true;
      }
    }
    return false;
  }

  /// A property is free text. Some writers leave out its semicolon, and then it must not swallow
  /// the statement on the next line.
  void skip_property() {
    while (!tokens_.skip_on_line_past(';') && !starts_statement()) tokens_.place();
  }

  bool starts_statement() {
    Tokenizer ahead = tokens_;
    const auto accept = [&](std::string_view keyword) { return ahead.accept_keyword(keyword); };
    return ahead.at_end() || ahead.accept('}') || ahead.accept('(') || accept("property") ||
           accept("type") || accept("table") || accept("default");
  }

  void read_variable() {
    const std::string_view name = tokens_.name("a variable's name");
    std::optional<std::vector<std::string>> states;
    tokens_.expect('{');
    while (has_statement()) {
      if (states || !tokens_.accept_keyword("type")) {
        tokens_.fail_expecting(states ? "'property' or '}'" : "'type', 'property' or '}'");
      }
      states = read_states(name);
    }
    if (!states) input_.fail(name.data(), fmt::format("variable '{}' has no type", name));
    input_.blaming(name.data(),
                   [&] { return network_.add_variable(std::string(name), std::move(*states)); });
    places_.push_back(name.data());
  }

  std::vector<std::string> read_states(std::string_view variable) {
    const char* const place = tokens_.place();
    if (!tokens_.accept_keyword("discrete")) {
      input_.fail(place, fmt::format("variable '{}' has the type {}, but must be discrete",
                                     variable, excerpt(tokens_.word())));
    }
    std::optional<std::int64_t> declared;
    if (tokens_.accept('[')) {
      declared = tokens_.integer("the number of states");
      tokens_.expect(']');
    }
    tokens_.expect('{');
    std::vector<std::string> states;
    while (!tokens_.accept('}')) {
      if (states.size() == Network::kMaxStates) {
        input_.fail(place, fmt::format("variable '{}' has more than the limit of {} states",
                                       variable, Network::kMaxStates));
      }
      states.emplace_back(tokens_.name("a state or '}'"));
    }
    if (declared && *declared != std::ssize(states)) {
      input_.fail(place, fmt::format("variable '{}' declares {} states but lists {}{}", variable,
                                     *declared, states.size(),
                                     *declared < std::ssize(states)
                                         ? "; a name with a space or a comma needs quotes"
                                         : ""));
    }
    return states;
  }

  /// A table that comes before one of its variables waits for the end of the file.
  void read_probability(bool may_wait) {
    const char* const place = tokens_.place();
    tokens_.expect('(');
    std::vector<Variable> family;
    do {
      const std::string_view name = tokens_.name("a variable's name");
      const std::optional<Variable> variable = network_.find(name);
      if (!variable && may_wait) {
        waiting_.push_back(place);
        skip_probability();
        return;
      }
      if (!variable) input_.fail(name.data(), fmt::format("variable '{}' is not declared", name));
      family.push_back(*variable);
      if (family.size() == 1) tokens_.accept('|');
    } while (!tokens_.accept(')'));
    tokens_.expect('{');

    const Variable child = family.front();
    std::vector<Variable> parents(family.begin() + 1, family.end());
    input_.blaming(place, [&] {
      std::vector<double> probabilities = read_table(child, parents);
      network_.add_table(child, std::move(parents), std::move(probabilities));
    });
    places_[child] = place;
  }

  void skip_probability() {
    const auto skip_token = [&](std::string_view what) {
      if (!tokens_.accept('(') && !tokens_.accept(')') && !tokens_.accept('|')) {
        tokens_.word_or_quoted(what);
      }
    };
    while (!tokens_.accept('{')) skip_token("'{'");
    while (has_statement()) skip_token("'}'");
  }

  std::vector<double> read_table(Variable child, const std::vector<Variable>& parents) {
    TableRows rows(network_, child, parents);
    std::optional<std::vector<double>> default_row;
    while (has_statement()) {
      const char* const place = tokens_.place();
      input_.blaming(place, [&] {
        if (tokens_.accept('(')) {
          const std::size_t row = read_row_label(rows, parents);
          rows.set_row(row, read_numbers(child));
        } else if (tokens_.accept_keyword("table")) {
          rows.set_all_child_slowest(read_numbers(child));
        } else if (tokens_.accept_keyword("default")) {
          if (default_row) {
            throw InputError(fmt::format("'{}' has two default rows", network_.name(child)));
          }
          default_row = read_numbers(child);
          rows.check_width(*default_row, "the default row");
        } else {
          tokens_.fail_expecting("a row, 'table', 'default' or '}'");
        }
      });
    }
    if (default_row) {
      default_entries_ += rows.missing_entries();
      if (default_entries_ > kMaxDefaultEntries) {
        throw InputError(fmt::format("default rows stand for more than the limit of {} entries",
                                     kMaxDefaultEntries));
      }
      rows.set_missing(*default_row);
    }
    return rows.take();
  }

  std::size_t read_row_label(TableRows& rows, const std::vector<Variable>& parents) {
    std::size_t row = 0;
    for (std::size_t i = 0; i < parents.size(); ++i) {
      if (tokens_.peek() == ')') {
        tokens_.fail_expecting(fmt::format("a state of '{}'", network_.name(parents[i])));
      }
      row = row * network_.states(parents[i]).size() +
            rows.parent_state(i, tokens_.word_or_quoted("a parent's state"));
    }
    tokens_.expect(')');
    return row;
  }

  const std::vector<double>& read_numbers(Variable child) {
    numbers_.clear();
    while (!tokens_.accept(';') && tokens_.peek() != '}') {
      const char* const place = tokens_.place();
      const double number = tokens_.real("a probability or ';'");
      if (number < 0) {
        input_.fail(place, fmt::format("the table of '{}' has the negative entry {}",
                                       network_.name(child), number));
      }
      numbers_.push_back(number);
    }
    return numbers_;
  }

  void check_whole_network() const {
    if (places_.empty()) input_.fail(nullptr, "the network has no variables");
    for (Variable variable = 0; variable < places_.size(); ++variable) {
      input_.blaming(places_[variable], [&] { network_.table(variable); });
    }
    try {
      network_.topological_order();
    } catch (const InputError& cycle) {
      input_.fail(places_[variable_on_cycle()], cycle.cause());
    }
  }

  /// Searches in the order that `topological_order` does, and so meets the cycle that it names.
  Variable variable_on_cycle() const {
    std::vector<std::size_t> parents_seen(places_.size());
    std::vector<bool> on_path(places_.size());
    std::vector<Variable> path;
    for (Variable start = 0; start < places_.size(); ++start) {
      for (path.push_back(start); !path.empty();) {
        const Variable child = path.back();
        const std::vector<Variable>& family = network_.table(child).scope;
        on_path[child] = parents_seen[child] + 1 < family.size();
        if (!on_path[child]) {
          path.pop_back();
          continue;
        }
        path.push_back(family[parents_seen[child]++]);
        if (on_path[path.back()]) return child;
      }
    }
    return 0;
  }

  const Input& input_;
  Tokenizer tokens_;
  Network network_;
  /// For each variable, where its table is, or until then its declaration.
  std::vector<const char*> places_;
  std::vector<const char*> waiting_;
  std::vector<double> numbers_;
  std::size_t default_entries_ = 0;
};

}  // namespace

bool looks_like_bif(const Input& input) {
  Tokenizer tokens(input, kSyntax);
  return tokens.accept_keyword("network") || tokens.accept_keyword("variable") ||
         tokens.accept_keyword("probability");
}

Model read_bif(const Input& input, const LoadOptions& /*options*/, Source source) {
  return {BifReader(input).read(), std::move(source)};
}

}  // namespace heft
