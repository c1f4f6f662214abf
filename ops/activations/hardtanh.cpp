#include "formulas/activations.h"
#include "ndops/op.h"
#include "ops/common/formula_ops.h"

namespace sd::ops {

CONFIGURABLE_OP_IMPL(hardtanh, 1, 1, true, 0, 0) {
  return mapInput(block, formula::hardTanh);
}

DECLARE_TYPES(hardtanh) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(hardtanh) {
  op.summary("x limited to [-1, 1].");
  op.input("x").output("y");
  op.gradient("hardtanh_bp").onnx("HardTanh").tensorflow("HardTanh");
}

CONFIGURABLE_OP_IMPL(hardtanh_bp, 2, 1, true, 0, 0) {
  return mapGradient(block, formula::hardTanhGradient);
}

DECLARE_TYPES(hardtanh_bp) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(hardtanh_bp) {
  op.summary("The gradient of hardtanh.");
  op.input("x").input("grad").output("grad_x");
}

}  // namespace sd::ops
