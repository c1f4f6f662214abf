#include "formulas/activations.h"
#include "kernels/elementwise/activation.h"
#include "ndops/op.h"

namespace sd::ops {

CONFIGURABLE_OP_IMPL(rectifiedtanh, 1, 1, true, 0, 0) {
  return kernels::mapInput(block, formula::rectifiedTanh);
}

DECLARE_TYPES(rectifiedtanh) {
  kernels::allowFloats(getOpDescriptor());
}

DESCRIBE_OP(rectifiedtanh) {
  op.summary("max(0, tanh(x)).");
  op.input("x").output("y");
  op.gradient("rectifiedtanh_bp");
}

CONFIGURABLE_OP_IMPL(rectifiedtanh_bp, 2, 1, true, 0, 0) {
  return kernels::mapGradient(block, formula::rectifiedTanhGradient);
}

DECLARE_TYPES(rectifiedtanh_bp) {
  kernels::allowFloats(getOpDescriptor());
}

DESCRIBE_OP(rectifiedtanh_bp) {
  op.summary("The gradient of rectifiedtanh.");
  op.input("x").input("grad").output("grad_x");
}

}  // namespace sd::ops
