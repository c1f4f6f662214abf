#include "formulas/activations.h"
#include "kernels/elementwise/activation.h"
#include "ndops/op.h"

namespace sd::ops {

CONFIGURABLE_OP_IMPL(hardtanh, 1, 1, true, 0, 0) {
  return kernels::mapInput(block, formula::hardTanh);
}

DECLARE_TYPES(hardtanh) {
  kernels::allowFloats(getOpDescriptor());
}

DESCRIBE_OP(hardtanh) {
  op.summary("x limited to [-1, 1].");
  op.input("x").output("y");
  op.gradient("hardtanh_bp").onnx("HardTanh").tensorflow("HardTanh");
}

CONFIGURABLE_OP_IMPL(hardtanh_bp, 2, 1, true, 0, 0) {
  return kernels::mapGradient(block, formula::hardTanhGradient);
}

DECLARE_TYPES(hardtanh_bp) {
  kernels::allowFloats(getOpDescriptor());
}

DESCRIBE_OP(hardtanh_bp) {
  op.summary("The gradient of hardtanh.");
  op.input("x").input("grad").output("grad_x");
}

}  // namespace sd::ops
