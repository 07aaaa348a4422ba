// Options from text, and the checks on options that were set in code.
#include "core/model/option_table.hpp"

#include <algorithm>
#include <cmath>

#include "heft/errors.hpp"
#include "tests/support/catch.hpp"

namespace heft {
namespace {

Options with(std::string_view name, std::string_view text) {
  Options options;
  std::ranges::find(option_table(), name, &OptionSpec::name)->set(options, text);
  return options;
}

TEST_CASE("options are read from text") {
  CHECK(with("epsilon", "0.25").epsilon == 0.25);
  CHECK(with("samples", "1e6").samples == 1'000'000U);
  CHECK(with("seed", "18446744073709551615").seed == ~std::uint64_t{0});
  CHECK(with("uniform", "true").uniform);
  CHECK(with("query", "a=b").query == std::vector<std::string>{"a=b"});
  for (const MethodSpec& method : method_table()) {
    CHECK(to_string(with("method", method.name).method) == method.name);
  }
}

TEST_CASE("text that is not a value in range is refused") {
  for (const char* text : {"", "0", "1", "-0.5", "0.5x", "0,5", "nan", "inf", "1e-400"}) {
    CHECK_THROWS_AS(with("delta", text), UsageError);
  }
  for (const char* text : {"-1", "1.5", "18446744073709551616", "9007199254740993.0"}) {
    CHECK_THROWS_AS(with("seed", text), UsageError);
  }
  CHECK_THROWS_AS(with("samples", "0"), UsageError);
  CHECK_THROWS_AS(with("threads", "4294967297"), UsageError);
  CHECK_THROWS_AS(with("uniform", "maybe"), UsageError);
}

TEST_CASE("options set in code meet the same checks") {
  Options options;
  CHECK_NOTHROW(validate(options, Question::sample));
  options.method = Method::uniform;
  CHECK_NOTHROW(validate(options, Question::infer));
  CHECK_THROWS_AS(validate(options, Question::count), UsageError);
  options.epsilon = std::nan("");
  CHECK_THROWS_AS(validate(options, Question::infer), UsageError);
}

}  // namespace
}  // namespace heft
