#include "planner/preparation.hpp"

#include "heft/questions.hpp"

namespace heft {

PreparedModel::PreparedModel(Model model)
    : preparation_(std::make_shared<Preparation>(std::move(model))) {}

const Model& PreparedModel::model() const { return preparation_->model(); }

}  // namespace heft
