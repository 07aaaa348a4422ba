// The tables that deterministic and noisy-MAX nodes stand for.
#include <algorithm>

#include "heft/errors.hpp"
#include "heft/files.hpp"
#include "tests/core/formats/replaced.hpp"
#include "tests/support/catch.hpp"

using namespace heft;
using namespace heft::test;

namespace {

const std::string kNodes = R"(<smile><nodes>
<cpt id="A"><state id="a"/><state id="b"/><state id="c"/><probabilities>1 0 0</probabilities></cpt>
<cpt id="B"><state id="a"/><state id="b"/><probabilities>1 0</probabilities></cpt>
<deterministic id="D"><state id="x"/><state id="y"/><parents>B</parents>
<resultingstates>y x</resultingstates></deterministic>
<noisymax id="N"><state id="high"/><state id="low"/><state id="none"/><parents>A B</parents>
<strengths>1 2 0 0 1</strengths>
<parameters>0.5 0.3 0.2 0.1 0.2 0.7 0 0 1 0.6 0.15 0.25 0 0 1 1e-30 0.1 0.9</parameters>
</noisymax></nodes></smile>)";

}  // namespace

TEST_CASE("a deterministic node gives each row one state") {
  CHECK(parse(kNodes).network()->table(2).values == std::vector<double>{0, 1, 1, 0});
}

TEST_CASE("a noisy-MAX node matches the sum over what each cause does") {
  using Rows = std::vector<std::vector<double>>;
  const Rows by_a{{0, 0, 1}, {0.5, 0.3, 0.2}, {0.1, 0.2, 0.7}};
  const Rows by_b{{0.6, 0.15, 0.25}, {0, 0, 1}};
  const std::vector<double> leak{1e-30, 0.1, 0.9};
  std::vector<double> expected(18);
  for (std::size_t row = 0; row < 6; ++row) {
    for (std::size_t draws = 0; draws < 27; ++draws) {
      const std::size_t a = draws / 9, b = draws / 3 % 3, c = draws % 3;
      expected[row * 3 + std::min({a, b, c})] += by_a[row / 2][a] * by_b[row % 2][b] * leak[c];
    }
  }
  const std::vector<double> table = parse(kNodes).network()->table(3).values;
  REQUIRE(table.size() == expected.size());
  for (std::size_t i = 0; i < table.size(); ++i) {
    CHECK(table[i] == Approx(expected[i]).epsilon(1e-14));
  }
}

TEST_CASE("flawed deterministic and noisy-MAX nodes are refused") {
  const auto [from, to, message] = GENERATE(table<std::string, std::string, std::string>({
      {"y x", "y z", ":5: 'z' is no state of 'D'"},
      {"y x", "y x y", ":5: 'D' has more resultingstates than the 2 it needs"},
      {"y x", "y", ":5: 'D' has 1 resultingstates but needs 2"},
      {"1 2 0 0 1", "1 1 0 0 1", ":7: the strengths of 'N' must list each state of 'A' once"},
      {"1 2 0 0 1", "1 2 0 0 2", ":7: the strengths of 'N' must list each state of 'B' once"},
      {"0.5 0.3", "0.5 0.6", ":8: the parameters of 'N' have a row that sums to 1.3"},
      {"0.5 0.3", "0.9 -0.1", ":8: the parameters of 'N' have the negative entry"},
      {" 1e-30 0.1 0.9", "", ":8: 'N' has 15 parameters but needs 18"},
  }));
  const std::string text = replaced(kNodes, from, to);
  const std::string said = message_of<InputError>([&] { parse(text, {}, "n"); });
  CAPTURE(said);
  CHECK(said.starts_with("n" + message));
}
