// Shorthands for the ops that are nothing but one formula.
#pragma once

#include "kernels/elementwise/activation.h"
#include "ndops/op_macros.h"

/// y = FORMULA(x), where TYPES sets the dtype rules. The body of the description follows.
#define MAP_OP_IMPL(NAME, TYPES, FORMULA)           \
  OP_IMPL(NAME, 1, 1, true) {                       \
    return ::sd::kernels::mapInput(block, FORMULA); \
  }                                                 \
  DECLARE_TYPES(NAME) {                             \
    TYPES(getOpDescriptor());                       \
  }                                                 \
  DESCRIBE_OP(NAME)

/// grad_x = FORMULA(x, grad), the gradient of the op FORWARD.
#define MAP_GRADIENT_OP_IMPL(NAME, FORWARD, FORMULA)   \
  OP_IMPL(NAME, 2, 1, true) {                          \
    return ::sd::kernels::mapGradient(block, FORMULA); \
  }                                                    \
  DECLARE_TYPES(NAME) {                                \
    ::sd::kernels::allowFloats(getOpDescriptor());     \
  }                                                    \
  DESCRIBE_OP(NAME) {                                  \
    op.summary("The gradient of " #FORWARD ".");       \
    op.input("x").input("grad").output("grad_x");      \
  }                                                    \
  static_assert(true)

namespace sd::kernels {

inline ops::OpDescription& describeMap(ops::OpDescription& op, const char* summary) {
  return op.summary(summary).input("x").output("y");
}

}  // namespace sd::kernels
