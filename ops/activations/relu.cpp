#include "formulas/activations.h"
#include "ndops/op.h"
#include "ops/common/formula_ops.h"

namespace sd::ops {

CONFIGURABLE_OP_IMPL(relu, 1, 1, true, 1, 0) {
  const double cutoff = roundedTo(block.input(0).dataType(), block.floatArg(0));
  return mapInput(block, formula::relu, {cutoff});
}

DECLARE_TYPES(relu) {
  getOpDescriptor()->setAllowedInputTypes({ALL_NUMBERS_AND_BOOL})->setSameMode(true);
}

DESCRIBE_OP(relu) {
  op.summary("max(x, cutoff); NaN passes through.");
  op.input("x").output("y").floatArg("cutoff", 0);
  op.gradient("relu_bp").onnx("Relu").tensorflow("Relu");
}

CONFIGURABLE_OP_IMPL(relu_bp, 2, 1, true, 0, 0) {
  const double cutoff = roundedTo(block.input(0).dataType(), block.floatArg(0, 0));
  return mapGradient(block, formula::thresholdGradient, {cutoff});
}

DECLARE_SYN(ReluGrad, relu_bp);

DECLARE_TYPES(relu_bp) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(relu_bp) {
  op.summary("The gradient of relu.");
  op.input("x").input("grad").output("grad_x").floatArg("cutoff", 0);
}

}  // namespace sd::ops
