#include <algorithm>

#include "heft/batch.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/random_models.hpp"
#include "tests/support/statistics.hpp"

namespace heft {
namespace {

double largest_difference(const std::vector<double>& a, const std::vector<double>& b) {
  double largest = a.size() == b.size() ? 0 : 1;
  for (std::size_t i = 0; i < std::min(a.size(), b.size()); ++i)
    largest = std::max(largest, std::abs(a[i] - b[i]));
  return largest;
}

TEST_CASE("every exact question about a network agrees with brute force") {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    INFO("seed " << seed);
    Random random(seed);
    const Model model = test::random_network(random, {.variables = 9, .markov = random.coin()});
    Options options;
    options.evidence = test::random_evidence(random, model, static_cast<int>(random.below(4)));
    if (random.coin()) {
      options.evidence.likelihoods.push_back(
          {"v5", std::vector<double>(model.state_count(5), 0.2)});
      options.evidence.likelihoods[0].values[0] = 0.7;
    }
    const test::Truth truth = test::brute_force(model, options.evidence);
    REQUIRE(count(model, options).count.to_double() == Approx(truth.total).epsilon(1e-12));
    if (truth.weights.empty()) {
      REQUIRE_THROWS_AS(explain(model, options), ImpossibleError);
      continue;
    }
    const ExplainResult best = explain(model, options);
    const double heaviest =
        std::ranges::max_element(truth.weights, {}, [](const auto& e) { return e.second; })->second;
    REQUIRE(best.weight.to_double() == Approx(heaviest));
    REQUIRE(truth.weights.at(best.assignment) == Approx(heaviest));

    if (random.coin()) options.query = {"v6", "v1", "v3"};
    options.joint = !options.query.empty() && random.coin();
    const InferResult result = infer(model, options);
    std::vector<double> expected;
    for (const Variable variable : result.marginals.variables) {
      for (std::size_t s = 0; s < model.state_count(variable); ++s)
        expected.push_back(truth.marginal(variable, static_cast<State>(s)));
    }
    REQUIRE(largest_difference(result.marginals.probabilities, expected) < 1e-12);
    if (!options.joint) continue;
    std::vector<double> joint(model.state_count(6) * model.state_count(1) * model.state_count(3));
    for (const auto& [world, weight] : truth.weights) {
      joint[(world[6] * model.state_count(1) + world[1]) * model.state_count(3) + world[3]] +=
          weight / truth.total;
    }
    REQUIRE(largest_difference(result.joint, joint) < 1e-12);
  }
}

TEST_CASE("conditioning for lack of memory changes no answer") {
  Random random(11);
  const Model model = test::random_network(
      random, {.variables = 75, .max_parents = 4, .determinism = 0.05, .markov = true});
  Options roomy;
  Options tight;
  tight.memory_mib = 1;
  std::string log;
  tight.monitor.log = [&](std::string_view line) { log += line; };
  const InferResult expected = infer(model, roomy);
  CHECK(largest_difference(infer(model, tight).marginals.probabilities,
                           expected.marginals.probabilities) < 1e-12);
  CHECK_FALSE(test::mentions(log, "conditioning on 0"));
  CHECK(count(model, tight).count.log2() == Approx(count(model, roomy).count.log2()));
  CHECK(explain(model, tight).weight.log2() == Approx(explain(model, roomy).weight.log2()));

  tight.samples = 1500;
  const SampleResult drawn = sample(model, tight);
  for (Variable variable = 0; variable < model.variable_count(); ++variable) {
    double share = 0;
    for (std::size_t row = 0; row < drawn.rows; ++row)
      share += drawn.samples()[row][variable] == 0 ? 1.0 / 1500 : 0;
    REQUIRE(share == Approx(expected.marginals[variable][0]).margin(0.05));
  }
}

TEST_CASE("a chain of 100,000 variables, half observed, has the closed-form evidence") {
  Network chain;
  Options options;
  for (Variable v = 0; v < 100'000; ++v) {
    chain.add_variable(std::to_string(v), {"a", "b"});
    v == 0 ? chain.add_table(v, {}, {0.5, 0.5}) : chain.add_table(v, {v - 1}, {0.9, 0.1, 0.1, 0.9});
    if (v % 2 == 0) options.evidence.given.push_back({std::to_string(v), "a"});
  }
  const InferResult result = infer(Model(std::move(chain)), options);
  CHECK(result.evidence_weight.value_or(0).log10() ==
        Approx(std::log10(0.5) + 49'999 * std::log10(0.82)).epsilon(1e-12));
  CHECK(result.probability("501", "a") == Approx(0.81 / 0.82));
}

TEST_CASE(
    "evidence that pulls one way and then the other, by more than a double's range, is not lost") {
  Network network;
  Options options;
  for (Variable v = 0; v < 2; ++v) network.add_variable('c' + std::to_string(v), {"a", "b"});
  network.add_table(0, {}, {0.3, 0.7});
  network.add_table(1, {0}, {1, 0, 0, 1});
  for (Variable i = 0; i < 2000; ++i) {
    const Variable sign = network.add_variable(std::to_string(i), {"a", "b"});
    network.add_table(sign, {i % 2}, {0.99, 0.01, 0.01, 0.99});
    options.evidence.given.push_back({std::to_string(i), i % 2 == 0 ? "a" : "b"});
  }
  const Model model(std::move(network));
  CHECK(infer(model, options).probability("c1", "a") == Approx(0.3));
  CHECK(count(model, options).count.log10() == Approx(1000 * std::log10(0.0099)));
}

TEST_CASE("a batch gives each case the answer that it would get alone") {
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    Random random(seed);
    const PreparedModel prepared =
        Model(test::random_network(random, {.variables = 25, .max_parents = 2}));
    const Model& model = prepared.model();
    std::vector<Evidence> asked;
    const auto source = [&](Case& next) {
      next.number = asked.size();
      for (const auto& [name, state] :
           asked.emplace_back(test::random_evidence(random, model, 4)).given) {
        next.observed.emplace_back(model.variable(name), model.state(model.variable(name), state));
      }
      return asked.size() <= 129;
    };
    std::size_t answered = 0;
    infer_cases(prepared, {}, source, [&](const CaseAnswer& answer) {
      REQUIRE(answer.number == answered++);
      Options alone;
      alone.evidence = asked[answer.number];
      const Weight total = count(prepared, alone).count;
      REQUIRE(answer.is_impossible == total.is_zero());
      if (!answer.result) return;
      REQUIRE(answer.result->evidence_weight.value_or(0).log2() ==
              Approx(total.log2()).margin(1e-9));
      REQUIRE(largest_difference(answer.result->marginals.probabilities,
                                 infer(prepared, alone).marginals.probabilities) < 1e-12);
    });
    CHECK(answered == 129);
  }
}

}  // namespace
}  // namespace heft
