#include "formulas/activations.h"
#include "ndops/op.h"
#include "ops/common/formula_ops.h"

namespace sd::ops {

CONFIGURABLE_OP_IMPL(elu, 1, 1, true, -2, 0) {
  const double alpha = roundedTo(block.input(0).dataType(), block.floatArg(0, 1));
  return mapInput(block, formula::elu, {alpha});
}

DECLARE_TYPES(elu) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(elu) {
  op.summary("x where it is not negative, else alpha * (exp(x) - 1).");
  op.input("x").output("y").floatArg("alpha", 1);
  op.gradient("elu_bp").tensorflow("Elu");
}

CONFIGURABLE_OP_IMPL(elu_bp, 2, 1, true, -2, 0) {
  const double alpha = roundedTo(block.input(0).dataType(), block.floatArg(0, 1));
  return mapGradient(block, formula::eluGradient, {alpha});
}

DECLARE_TYPES(elu_bp) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(elu_bp) {
  op.summary("The gradient of elu.");
  op.input("x").input("grad").output("grad_x").floatArg("alpha", 1);
}

}  // namespace sd::ops
