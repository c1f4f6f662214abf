#include "formulas/activations.h"
#include "ndops/op.h"
#include "ops/common/formula_ops.h"

namespace sd::ops {

CONFIGURABLE_OP_IMPL(rectifiedtanh, 1, 1, true, 0, 0) {
  return mapInput(block, formula::rectifiedTanh);
}

DECLARE_TYPES(rectifiedtanh) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(rectifiedtanh) {
  op.summary("max(0, tanh(x)).");
  op.input("x").output("y");
  op.gradient("rectifiedtanh_bp");
}

CONFIGURABLE_OP_IMPL(rectifiedtanh_bp, 2, 1, true, 0, 0) {
  return mapGradient(block, formula::rectifiedTanhGradient);
}

DECLARE_TYPES(rectifiedtanh_bp) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(rectifiedtanh_bp) {
  op.summary("The gradient of rectifiedtanh.");
  op.input("x").input("grad").output("grad_x");
}

}  // namespace sd::ops
