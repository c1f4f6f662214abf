// The arguments that the reduce_* ops and their gradients share.
#pragma once

#include "ndops/op.h"

namespace sd::ops {

struct Reduction {
  /// The axes are input `axesInput` if there is one, else the integer arguments.
  Reduction(const Context& block, int axesInput);

  /// `grad` under dimensions that broadcast back to x.
  NDArray spread(const NDArray& grad) const;

  AxisSet axes;
  Dims resultDims;
  Dims keptDims;
};

OpDescription& describeReduction(OpDescription& op, const char* summary);
void describeReductionGradient(OpDescription& op, const char* summary);

}  // namespace sd::ops
