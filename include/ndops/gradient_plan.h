#pragma once

#include <vector>

#include "ndops/declarable_op.h"
#include "ndops/export.h"

namespace sd::ops {

/// How to call the op that differentiates one call of another. See OpDescription::gradient.
struct GradientPlan {
  struct Source {
    enum class Kind { Input, Output, OutputGradient };

    Kind kind;
    int index;
  };

  DeclarableOp* op;

  /// Where each of its inputs comes from.
  std::vector<Source> inputs;

  /// For each of its outputs, the forward input whose gradient that is, or -1 for none.
  std::vector<int> differentiatedInputs;
};

/// Throws if `forward` names no gradient, or if the two descriptions do not fit each other.
NDOPS_API GradientPlan planGradient(const DeclarableOp& forward, int inputCount, int outputCount);

}  // namespace sd::ops
