#include "heft/questions.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/random_models.hpp"
#include "tests/support/statistics.hpp"

namespace heft {
namespace {

TEST_CASE("samples follow the weights under evidence, on any number of threads") {
  Options options;
  options.method = GENERATE(Method::hash, Method::automatic, Method::importance);
  options.uniform = GENERATE(false, true);
  options.samples = 3000;
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    Random random(seed);
    const Model model =
        seed % 2 == 0
            ? Model(test::random_network(random, {.variables = 12, .determinism = 0.15}))
            : Model(test::random_formula(
                  random, {.variables = 16,
                           .clauses = 8,
                           .weighted = true,
                           .projected = random.coin() && options.method != Method::importance}));
    options.evidence = test::random_evidence(random, model, 1);
    test::Truth truth = test::brute_force(model, options.evidence);
    if (truth.weights.empty()) {
      CHECK_THROWS_AS(sample(model, options), ImpossibleError);
      continue;
    }
    if (options.uniform) {
      for (auto& entry : truth.weights) entry.second = 1;
      truth.total = static_cast<double>(truth.weights.size());
    }
    options.threads = 0;
    const SampleResult result = sample(model, options);
    INFO("seed " << seed);
    CHECK(result.rows == 3000);
    CHECK(test::chi_square_excess(test::frequencies_of(result.samples()), truth) < 4);
    options.threads = 1;
    CHECK((sample(model, options).states == result.states));
  }
}

}  // namespace
}  // namespace heft
