// UAI models and evidence.
#include "core/formats/readers.hpp"
#include "tests/core/formats/replaced.hpp"
#include "tests/support/catch.hpp"

using namespace heft;
using namespace heft::test;

namespace {

const std::string kModel =
    "MARKOV # heading\n2\n2 3\n2\n1 0\n2 1 0\n"
    "2\n0.30000000000000004 5\n"
    "6\n1 2 3 4 0 1e-300\n";

Evidence evidence(const std::string& text) {
  return read_uai_evidence(Input(text, "e"), parse(kModel));
}

}  // namespace

TEST_CASE("UAI tables are used as written under either heading") {
  for (const char* heading : {"MARKOV", "bayes"}) {
    const Model model = parse(replaced(kModel, "MARKOV", heading));
    CHECK(model.network()->name(1) == "1");
    CHECK(model.network()->states(1) == std::vector<std::string>{"0", "1", "2"});
    CHECK(model.network()->factors() ==
          std::vector<Factor>{{{0}, {0.30000000000000004, 5}}, {{1, 0}, {1, 2, 3, 4, 0, 1e-300}}});
  }
  CHECK(parse("MARKOV 1 2 0").network()->factors() == std::vector<Factor>{{{0}, {1, 1}}});
}

TEST_CASE("a flawed UAI model is refused with its line and cause") {
  const auto [from, to, message] = GENERATE(table<std::string, std::string, std::string>({
      {"\n2 3\n", "\n2 0\n", ":3: a variable's number of states is 0"},
      {"2 1 0", "2 1 1", ":6: table 1 names variable 1 twice"},
      {"2 1 0", "2 1 2", ":6: expected a variable, from 0 to 1"},
      {"6\n", "5\n", ":9: table 1 declares 5 entries but needs 6"},
      {"1e-300", "-1", ":10: table 1 has the negative entry -1"},
      {"1e-300", "nan", ":10: expected an entry of table 1"},
      {"1e-300", "", ":10: expected an entry of table 1, but the file ends"},
      {"1e-300", "1 1", ":10: expected the end of the file"},
  }));
  const std::string text = replaced(kModel, from, to);
  const std::string said = message_of<InputError>([&] { parse(text, {}, "n"); });
  CAPTURE(said);
  CHECK(said.starts_with("n" + message));
}

TEST_CASE("UAI evidence is read in both forms") {
  for (const char* text : {"2 1 2 0 1", "1\r\n2 1 2 0 1\r\n", "3 1 2 0 1 1 2"}) {
    CHECK(evidence(text).given == std::vector<Observation>{{"1", "2"}, {"0", "1"}});
  }
  CHECK(evidence("1 1 0").given == std::vector<Observation>{{"1", "0"}});
  CHECK(evidence("0").given.empty());
  CHECK(evidence("1 0").given.empty());
  for (const char* text : {"1", "2 0 1", "2 0 1 1", "1 2 0", "1 0 2", "2 0 0 0 1", "1 0 a"}) {
    CAPTURE(text);
    CHECK(message_of<InputError>([&] { evidence(text); }).starts_with("e:1: "));
  }
}
