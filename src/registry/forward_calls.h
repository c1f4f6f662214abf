// From a call of a gradient op back to the call that it differentiates.
#pragma once

#include <memory>
#include <vector>

#include "ndops/gradient_plan.h"

namespace sd::ops {

/// One reading of a gradient op's inputs.
struct ForwardCall {
  DeclarableOp* op;
  int outputCount;

  /// What the gradient op's inputs are, from the first on.
  std::vector<GradientPlan::Source> sources;

  /// Where each forward input is among them. Empty unless all are there.
  std::vector<int> inputPositions;
};

using ForwardCalls = std::vector<ForwardCall>;

/// The readings of `width` inputs, the likeliest first. Optional inputs and shared gradient ops
/// allow several.
std::shared_ptr<const ForwardCalls> forwardCallsOf(DeclarableOp& backward, int width);

}  // namespace sd::ops
