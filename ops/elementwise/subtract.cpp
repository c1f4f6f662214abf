#include "formulas/arithmetic.h"
#include "kernels/activation.h"
#include "ops/elementwise/binary.h"

namespace sd::ops {

BROADCASTABLE_OP_IMPL(subtract, 0, 0) {
  return mapBinary(block, formula::subtract);
}

DECLARE_SYN(Sub, subtract);
DECLARE_SYN(sub, subtract);

DECLARE_TYPES(subtract) {
  allowArithmeticTypes(getOpDescriptor());
}

DESCRIBE_OP(subtract) {
  describeBinary(op, "x - y.").gradient("subtract_bp");
  op.onnx("Sub").tensorflow("Sub");
}

CUSTOM_OP_IMPL(subtract_bp, 3, 2, false, 0, 0) {
  sumToGradient(block.input(2), block.output(0));
  sumToGradient(kernels::mapped(formula::negate, {block.input(2)}), block.output(1));
  return Status::OK;
}

DECLARE_SHAPE_FN(subtract_bp) {
  return binaryGradientShapes(block);
}

DECLARE_TYPES(subtract_bp) {
  kernels::allowFloats(getOpDescriptor());
}

DESCRIBE_OP(subtract_bp) {
  describeBinaryGradient(op, "The gradients of subtract.");
}

}  // namespace sd::ops
