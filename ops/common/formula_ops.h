// How to write an op that is nothing but one formula.
#pragma once

#include "kernels/elementwise/unary.h"
#include "ops/common/dtype_rules.h"

/// y = FORMULA(x), where TYPES sets the dtype rules. The body of the description follows.
#define MAP_OP_IMPL(NAME, TYPES, FORMULA) \
  OP_IMPL(NAME, 1, 1, true) {             \
    return mapInput(block, FORMULA);      \
  }                                       \
  DECLARE_TYPES(NAME) {                   \
    TYPES(getOpDescriptor());             \
  }                                       \
  DESCRIBE_OP(NAME)

/// grad_x = FORMULA(x, grad), the gradient of the op FORWARD.
#define MAP_GRADIENT_OP_IMPL(NAME, FORWARD, FORMULA) \
  OP_IMPL(NAME, 2, 1, true) {                        \
    return mapGradient(block, FORMULA);              \
  }                                                  \
  DECLARE_TYPES(NAME) {                              \
    allowFloats(getOpDescriptor());                  \
  }                                                  \
  DESCRIBE_OP(NAME) {                                \
    op.summary("The gradient of " #FORWARD ".");     \
    op.input("x").input("grad").output("grad_x");    \
  }                                                  \
  static_assert(true)

namespace sd::ops {

/// Output 0 = formula(input 0; constants).
inline Status mapInput(Context& block, const kernels::MapKernel& formula,
                       kernels::Constants constants = {}) {
  kernels::map(formula, {block.input(0)}, {block.output(0)}, constants);
  return Status::OK;
}

/// Output 0 = formula(input 0, input 1; constants), where input 1 is the incoming gradient.
inline Status mapGradient(Context& block, const kernels::MapKernel& formula,
                          kernels::Constants constants = {}) {
  const NDArray& x = block.input(0);
  kernels::map(formula, {x, kernels::gradientFor(x, block.input(1))}, {block.output(0)}, constants);
  return Status::OK;
}

inline OpDescription& describeMap(OpDescription& op, const char* summary) {
  return op.summary(summary).input("x").output("y");
}

}  // namespace sd::ops
