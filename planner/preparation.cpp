#include "planner/preparation.hpp"

#include "core/tables/order_search.hpp"
#include "heft/questions.hpp"

namespace heft {

PreparedModel::PreparedModel(Model model)
    : preparation_(std::make_shared<Preparation>(std::move(model))) {}

const Model& PreparedModel::model() const { return preparation_->model(); }

EliminationTree Preparation::tree_for(const Structure& structure, const Budget& budget) {
  constexpr std::size_t kRemembered = 8;
  std::unique_lock lock(mutex_);
  for (const auto& [known, tree] : trees_) {
    if (known == structure) return tree;
  }
  lock.unlock();
  EliminationTree tree = find_order(structure, {}, budget);
  lock.lock();
  trees_.emplace_front(structure, tree);
  if (trees_.size() > kRemembered) trees_.pop_back();
  return tree;
}

}  // namespace heft
