#include "formulas/arithmetic.h"
#include "kernels/activation.h"
#include "ops/elementwise/binary.h"

namespace sd::ops {

BROADCASTABLE_OP_IMPL(add, 0, 0) {
  return mapBinary(block, formula::add);
}

DECLARE_TYPES(add) {
  allowArithmeticTypes(getOpDescriptor());
}

DESCRIBE_OP(add) {
  describeBinary(op, "x + y.").gradient("add_bp");
  op.onnx("Add").tensorflow("Add").tensorflow("AddV2");
}

CUSTOM_OP_IMPL(add_bp, 3, 2, false, 0, 0) {
  sumToGradient(block.input(2), block.output(0));
  sumToGradient(block.input(2), block.output(1));
  return Status::OK;
}

DECLARE_SHAPE_FN(add_bp) {
  return binaryGradientShapes(block);
}

DECLARE_TYPES(add_bp) {
  kernels::allowFloats(getOpDescriptor());
}

DESCRIBE_OP(add_bp) {
  describeBinaryGradient(op, "The gradients of add.");
}

}  // namespace sd::ops
