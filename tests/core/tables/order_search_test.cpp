#include "core/tables/order_search.hpp"

#include "tests/support/catch.hpp"

namespace heft {
namespace {

TEST_CASE("a grid is ordered near its treewidth") {
  constexpr Variable kSide = 22;
  Structure grid{Sizes(std::size_t{kSide} * kSide, 2), {}};
  for (Variable v = 0; v < grid.sizes.size(); ++v) {
    if (v % kSide > 0) grid.scopes.push_back({v - 1, v});
    if (v >= kSide) grid.scopes.push_back({v - kSide, v});
  }
  const EliminationTree tree = find_order(grid, {}, Budget());
  CHECK(tree.size() == grid.sizes.size());
  CHECK(tree.width <= kSide + 2);
}

TEST_CASE("a large star with a chain through its leaves has width 2") {
  Structure fan{Sizes(200'000, 2), {}};
  for (Variable v = 2; v < fan.sizes.size(); ++v) fan.scopes.push_back({0, v - 1, v});
  CHECK(find_order(fan, {}, Budget()).width == 2);
}

TEST_CASE("a clique too large to eliminate is left as a core") {
  Structure clique{Sizes(100, 2), {}};
  for (Variable a = 0; a < 100; ++a) {
    for (Variable b = 0; b < a; ++b) clique.scopes.push_back({a, b});
  }
  const EliminationTree tree = find_order(clique, {}, Budget());
  CHECK_FALSE(tree.is_complete());
  CHECK(tree.size() == 100);
}

}  // namespace
}  // namespace heft
