// One small network in every dialect of BIF, and each way in which a file can be wrong.
#include "heft/errors.hpp"
#include "heft/files.hpp"
#include "tests/core/formats/replaced.hpp"
#include "tests/support/catch.hpp"

using namespace heft;
using namespace heft::test;

namespace {

const std::string kVariables =
    "variable Sky { type discrete [ 2 ] { clear, grey }; }\n"
    "variable Wind { type discrete [ 2 ] { <5, >=5/h }; }\n"
    "variable Sail { type discrete [ 2 ] { up, down }; }\n";
const std::string kPriors =
    "probability ( Sky ) { table 0.75, 0.25; }\n"
    "probability ( Wind ) { table 0.5, 0.5; }\n";
const std::string kRows =
    "probability ( Sail | Sky, Wind ) {\n"
    "  (clear, <5) 0.1, 0.9;\n"
    "  (clear, >=5/h) 0.2, 0.8;\n"
    "  (grey, <5) 0.3, 0.7;\n"
    "  (grey, >=5/h) 0.4, 0.6;\n"
    "}\n";
const std::string kClean = kVariables + kPriors + kRows;

std::string complaint(const std::string& text) {
  return message_of<InputError>([&] { parse(text, {}, "n.bif"); });
}

}  // namespace

TEST_CASE("every dialect of BIF gives the same table") {
  const std::string head = kVariables + kPriors;
  const std::vector<std::string> dialects{
      kClean,
      kRows + kPriors + kVariables,
      "\xEF\xBB\xBF// note\r" + replaced(kClean, "\n", "\r"),
      replaced(kClean, "\n", " // note\r\n"),
      replaced(replaced(kClean, "variable", "VARIABLE"), "table", "Table"),
      replaced(kClean, ", ", "/* , */"),
      "network \"a b\" { property \"x; } // y\" ; property url = http://a/b;\n}\n" + kClean,
      head + R"(probability ("Sail" "Sky" "Wind") { table .1 2e-1 +0.3 0.4 0.9 0.8 0.7 0.6 })",
      head +
          "probability (Sail|Sky,Wind) { (grey >=5/h) 0.4 0.6; default 0.2 0.8;\n"
          "property unfinished = 5\" pipe\n (clear,<5) 0.1 0.9; property a\nb; (grey,<5) .3 .7;}",
  };
  for (const std::string& text : dialects) {
    CAPTURE(text);
    const Model model = parse(text);
    const Network& network = *model.network();
    CHECK(model.source().format == "bif");
    CHECK(network.states(1) == std::vector<std::string>{"<5", ">=5/h"});
    CHECK(network.table(2) == Factor{{0, 1, 2}, {0.1, 0.9, 0.2, 0.8, 0.3, 0.7, 0.4, 0.6}});
  }
}

TEST_CASE("quoted names may hold anything printable") {
  const Model model = parse(replaced(kClean, "grey", "\"(0, 1] // grün;\""));
  CHECK(model.state_name(0, 1) == "(0, 1] // grün;");
}

TEST_CASE("a flawed BIF file is refused with its line and cause") {
  const auto [from, to, message] = GENERATE(table<std::string, std::string, std::string>({
      {"  (grey, <5) 0.3, 0.7;\n", "", ":6: the table of 'Sail' lacks the row (Sky=grey, Wind=<5)"},
      {"(grey, <5)", "(clear, <5)", ":9: the table of 'Sail' repeats the row (Sky=clear, Wind=<5)"},
      {"(grey, <5)", "(Grey, <5)", ":9: a row of 'Sail' has 'Grey', which is no state of 'Sky'"},
      {"(grey, <5)", "(grey)", ":9: expected a state of 'Wind'"},
      {"0.3, 0.7", "0,3 0,7", ":9: the row (Sky=grey, Wind=<5) has 4 numbers"},
      {"0.3, 0.7", "-0.3, 1.3", ":9: the table of 'Sail' has the negative entry -0.3"},
      {"0.3, 0.7", "nan, 0.7",
       ":9: expected a probability of 'Sail', but found 'nan' at column 14"},
      {"0.3, 0.7", "1e-400, 1", ":9: the number '1e-400' is too small"},
      {"0.3, 0.7", "0.3, 0.5", ":9: the probabilities of 'Sail' for Sky=grey, Wind=<5 sum to 0.8"},
      {"0.75, 0.25", "1", ":4: the table of 'Sky' has 1 numbers but needs 2"},
      {"( Wind ) {", "( Sky ) {", ":5: variable 'Sky' has two tables"},
      {"( Wind ) {", "( Rain ) {", ":5: variable 'Rain' is not declared"},
      {"( Wind ) { table", "( Wind | Sail ) { default", ":6: the network has a cycle"},
      {"probability ( Wind ) {", "//", ":2: variable 'Wind' has no table"},
      {"variable Wind", "variable Sky", ":2: variable 'Sky' is declared twice"},
      {"up, down", "up, up", ":3: variable 'Sail' has the state 'up' twice"},
      {"up, down", "up, half down", ":3: variable 'Sail' declares 2 states but lists 3"},
      {"up, down", "up, d\xFCwn", ":3: the name 'd\\xFCwn' is not UTF-8"},
      {"up, down", "up, \"down", ":3: a quote is not closed"},
      {"discrete", "continuous", ":1: variable 'Sky' has the type 'continuous'"},
      {"0.6;\n}", "0.6; /*", ":10: a comment is never closed"},
      {"0.6;\n}", "0.6;", ":10: expected a row, 'table', 'default' or '}', but the file ends"},
  }));
  for (const char* line_end : {"\n", "\r\n", "\r"}) {
    const std::string said = complaint(replaced(replaced(kClean, from, to), "\n", line_end));
    CAPTURE(said, message);
    CHECK(said.starts_with("n.bif" + message));
  }
}

TEST_CASE("a BIF file that is cut off anywhere is refused") {
  for (std::size_t length = 0; length + 1 < kClean.size(); ++length) {
    CAPTURE(length);
    REQUIRE(complaint(kClean.substr(0, length)).starts_with("n.bif"));
  }
}

TEST_CASE("a table past the limit is refused") {
  std::string text;
  std::string family;
  for (int i = 0; i < 70; ++i) {
    text += "variable v" + std::to_string(i) + " { type discrete [2] { a, b }; }\n";
    family += " v" + std::to_string(i);
  }
  CHECK(mentions(complaint(text + "probability (" + family + ") { default 1 0; }"), "limit"));
}
