// What a PreparedModel holds.
#pragma once

#include "heft/model.hpp"

namespace heft {

class Preparation {
 public:
  explicit Preparation(Model model) : model_(std::move(model)) {}
  const Model& model() const { return model_; }

 private:
  Model model_;
};

}  // namespace heft
