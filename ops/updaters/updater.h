// What the *_updater ops share: their checks, their two ways to take hyperparameters, and their
// declarations.
#pragma once

#include <array>
#include <initializer_list>

#include "kernels/elementwise/activation.h"
#include "kernels/elementwise/map.h"
#include "ndops/op.h"

namespace sd::ops {

/// One call of an updater, whose arrays are the inputs of `formula`: the gradient, then the states.
class UpdaterCall {
 public:
  static constexpr int kMostHyperparameters = 4;

  UpdaterCall(Context& block, const kernels::MapKernel& formula, int hyperparameters);

  /// Rounded to the gradient's dtype.
  const std::array<double, kMostHyperparameters>& hyperparameters() const { return values_; }

  Status run(kernels::Constants constants) const;

  /// With the hyperparameters as the formula's constants.
  Status run() const { return run(std::span<const double>(values_)); }

 private:
  void readHyperparameters(int count);

  Context& block_;
  const kernels::MapKernel& formula_;
  bool isIdle_ = false;
  std::array<double, kMostHyperparameters> values_ = {};
};

/// The two names of a state (as an input and an output) or of a hyperparameter (as a float argument
/// and an input).
struct UpdaterNames {
  const char* first;
  const char* second;
};

inline constexpr UpdaterNames kLearningRate = {"lr", "lr_input"};
inline constexpr UpdaterNames kUpdaterEpsilon = {"epsilon", "epsilon_input"};

void describeUpdater(OpDescription& op, std::initializer_list<UpdaterNames> states,
                     std::initializer_list<UpdaterNames> hyperparameters);

}  // namespace sd::ops

/// An updater of ARRAYS inputs and outputs. Its body follows.
#define UPDATER_OP_IMPL(NAME, ARRAYS)                                              \
  NDOPS_DEFINE_OP(NAME, Configurable, NDOPS_HAS_TYPES, ARRAYS, ARRAYS, true, 0, 0) \
  DECLARE_TYPES(NAME) {                                                            \
    ::sd::kernels::allowFloats(getOpDescriptor());                                 \
  }                                                                                \
  ::sd::Status NAME##_op::validateAndExecute(::sd::graph::Context& block)
