// What the ops of two broadcast inputs, and their gradients, have in common.
#pragma once

#include "kernels/elementwise/binary.h"
#include "ops/common/dtype_rules.h"

/// z = FUNCTION(x, y), where TYPES sets the dtype rules. The body of the description follows.
#define BINARY_OP_IMPL(NAME, TYPES, FUNCTION) \
  BROADCASTABLE_OP_IMPL(NAME, 0, 0) {         \
    return applyBinary(block, FUNCTION);      \
  }                                           \
  DECLARE_TYPES(NAME) {                       \
    TYPES(getOpDescriptor());                 \
  }                                           \
  DESCRIBE_OP(NAME)

/// The gradients of the op FORWARD, from a GradientFunction.
#define BINARY_GRADIENT_OP_IMPL(NAME, FORWARD, FUNCTION)          \
  CUSTOM_OP_IMPL(NAME, 3, 2, false, 0, 0) {                       \
    return applyBinaryGradient(block, FUNCTION);                  \
  }                                                               \
  DECLARE_SHAPE_FN(NAME) {                                        \
    return binaryGradientShapes(block);                           \
  }                                                               \
  DECLARE_TYPES(NAME) {                                           \
    allowFloats(getOpDescriptor());                               \
    getOpDescriptor()->setAllowedInputTypes(2, {ALL_NUMBERS});    \
  }                                                               \
  DESCRIBE_OP(NAME) {                                             \
    describeBinaryGradient(op, "The gradients of " #FORWARD "."); \
  }                                                               \
  static_assert(true)

namespace sd::ops {

using kernels::mapPair;
using kernels::swapped;

/// Output 0 = function(x, y), with y converted to the dtype of x.
Status applyBinary(Context& block, kernels::BinaryFunction function);

/// For an op that converts neither input.
template <kernels::BinaryFunction Function>
Status applyToOneType(Context& block) {
  if (!block.output(0).isEmpty()) requireOneType(block.input(0), block.input(1));
  return applyBinary(block, Function);
}

/// One input of the forward op, and where its gradient goes.
struct Side {
  const NDArray& value;
  const NDArray& gradient;
};

/// `grad` is not empty.
using GradientFunction = void (*)(Side x, Side y, const NDArray& grad);

Status applyBinaryGradient(Context& block, GradientFunction function);

/// Sums `terms`, which has the forward output's shape, over the axes that stretched an input.
void sumToGradient(const NDArray& terms, const NDArray& gradient);

/// From a formula of x, y and grad that gives the terms of both gradients.
void sumGradientTerms(const kernels::MapKernel& kernel, Side x, Side y, const NDArray& grad);

template <const kernels::MapKernel& Kernel>
void gradientsFrom(Side x, Side y, const NDArray& grad) {
  sumGradientTerms(Kernel, x, y, grad);
}

template <GradientFunction Function>
void swappedGradients(Side x, Side y, const NDArray& grad) {
  Function(y, x, grad);
}

/// The shapes of x and y, after checking that of grad.
ShapeList* binaryGradientShapes(Context& block);

OpDescription& describeBinary(OpDescription& op, const char* summary);
void describeBinaryGradient(OpDescription& op, const char* summary);

}  // namespace sd::ops
