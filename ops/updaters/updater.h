// What the *_updater ops share: their checks, their two ways to take hyperparameters, and their
// declarations.
#pragma once

#include <array>
#include <initializer_list>
#include <span>

#include "kernels/elementwise/map.h"
#include "ops/common/dtype_rules.h"

namespace sd::ops {

/// It is given as an input, or else as a float argument, or else has Deeplearning4j's default.
struct Hyperparameter {
  const char* argument;
  const char* input;
  double defaultValue;
  const char* meaning = nullptr;
};

using Hyperparameters = std::span<const Hyperparameter>;

constexpr Hyperparameter learningRateOf(double defaultValue) {
  return {"lr", "lr_input", defaultValue, "the learning rate"};
}

constexpr Hyperparameter epsilonOf(double defaultValue) {
  return {"epsilon", "epsilon_input", defaultValue, "keeps the divisor above 0"};
}

inline constexpr Hyperparameter kUsualLearningRate = learningRateOf(1e-3);

/// The names of a state as an input and as an output.
struct UpdaterState {
  const char* input;
  const char* output;
};

/// One call of an updater, whose arrays are the inputs of `formula`: the gradient, then the states.
class UpdaterCall {
 public:
  static constexpr int kMostHyperparameters = 4;

  UpdaterCall(Context& block, const kernels::MapKernel& formula, Hyperparameters hyperparameters);

  /// Rounded to the gradient's dtype, unless that makes them 0 or 1.
  const std::array<double, kMostHyperparameters>& hyperparameters() const { return values_; }

  Status run(kernels::Constants constants) const;

  /// With the hyperparameters as the formula's constants.
  Status run() const { return run(std::span<const double>(values_)); }

 private:
  void readHyperparameters(Hyperparameters hyperparameters);

  Context& block_;
  const kernels::MapKernel& formula_;
  bool isEmpty_ = false;
  std::array<double, kMostHyperparameters> values_ = {};
};

void describeUpdater(OpDescription& op, std::initializer_list<UpdaterState> states,
                     Hyperparameters hyperparameters);

}  // namespace sd::ops

/// An updater of ARRAYS inputs and outputs. Its body follows.
#define UPDATER_OP_IMPL(NAME, ARRAYS)                                              \
  NDOPS_DEFINE_OP(NAME, Configurable, NDOPS_HAS_TYPES, ARRAYS, ARRAYS, true, 0, 0) \
  DECLARE_TYPES(NAME) {                                                            \
    allowFloats(getOpDescriptor());                                                \
  }                                                                                \
  ::sd::Status NAME##_op::validateAndExecute(::sd::graph::Context& block)
