#include "formulas/activations.h"
#include "ndops/op.h"
#include "ops/common/formula_ops.h"

namespace sd::ops {

CONFIGURABLE_OP_IMPL(rationaltanh, 1, 1, true, 0, 0) {
  return mapInput(block, formula::rationalTanh);
}

DECLARE_TYPES(rationaltanh) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(rationaltanh) {
  op.summary("A rational approximation of 1.7159 * tanh(2 * x / 3).");
  op.input("x").output("y");
  op.gradient("rationaltanh_bp");
}

CONFIGURABLE_OP_IMPL(rationaltanh_bp, 2, 1, true, 0, 0) {
  return mapGradient(block, formula::rationalTanhGradient);
}

DECLARE_TYPES(rationaltanh_bp) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(rationaltanh_bp) {
  op.summary("The gradient of rationaltanh.");
  op.input("x").input("grad").output("grad_x");
}

}  // namespace sd::ops
