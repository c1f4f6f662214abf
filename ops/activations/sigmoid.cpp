#include "formulas/activations.h"
#include "ndops/op.h"
#include "ops/common/formula_ops.h"

namespace sd::ops {

CONFIGURABLE_OP_IMPL(sigmoid, 1, 1, true, 0, 0) {
  return mapInput(block, formula::sigmoid);
}

DECLARE_TYPES(sigmoid) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(sigmoid) {
  op.summary("1 / (1 + exp(-x)).");
  op.input("x").output("y");
  op.gradient("sigmoid_bp").onnx("Sigmoid").tensorflow("Sigmoid");
}

CONFIGURABLE_OP_IMPL(sigmoid_bp, 2, 1, true, 0, 0) {
  return mapGradient(block, formula::sigmoidGradient);
}

DECLARE_TYPES(sigmoid_bp) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(sigmoid_bp) {
  op.summary("The gradient of sigmoid.");
  op.input("x").input("grad").output("grad_x");
}

}  // namespace sd::ops
