#include "formulas/activations.h"
#include "ndops/op.h"
#include "ops/common/formula_ops.h"

namespace sd::ops {

CONFIGURABLE_OP_IMPL(relu6, 1, 1, true, 1, 0) {
  const double cutoff = roundedTo(block.input(0).dataType(), block.floatArg(0));
  return mapInput(block, formula::relu6, {cutoff});
}

DECLARE_TYPES(relu6) {
  getOpDescriptor()->setAllowedInputTypes({ALL_NUMBERS})->setSameMode(true);
}

DESCRIBE_OP(relu6) {
  op.summary("x limited to [cutoff, 6]; NaN passes through.");
  op.input("x").output("y").floatArg("cutoff", 0);
  op.gradient("relu6_bp").tensorflow("Relu6");
}

CONFIGURABLE_OP_IMPL(relu6_bp, 2, 1, true, 0, 0) {
  const double cutoff = roundedTo(block.input(0).dataType(), block.floatArg(0, 0));
  return mapGradient(block, formula::relu6Gradient, {cutoff});
}

DECLARE_TYPES(relu6_bp) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(relu6_bp) {
  op.summary("The gradient of relu6.");
  op.input("x").input("grad").output("grad_x").floatArg("cutoff", 0);
}

}  // namespace sd::ops
