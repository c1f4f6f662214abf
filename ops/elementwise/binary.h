// What the ops of two broadcast inputs, and their gradients, have in common.
#pragma once

#include "kernels/map.h"
#include "ndops/op.h"

namespace sd::ops {

/// Output 0 = kernel(x, y), in the dtype of x.
Status mapBinary(Context& block, const kernels::MapKernel& kernel);

/// Sums `terms`, which has the forward output's shape, over the axes that stretched an input.
void sumToGradient(const NDArray& terms, const NDArray& gradient);

/// The shapes of x and y, after checking that of grad.
ShapeList* binaryGradientShapes(Context& block);

void allowArithmeticTypes(OpDescriptor* op);
OpDescription& describeBinary(OpDescription& op, const char* summary);
void describeBinaryGradient(OpDescription& op, const char* summary);

}  // namespace sd::ops
