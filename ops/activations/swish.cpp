#include "formulas/sigmoid_activations.h"
#include "ndops/op.h"
#include "ops/common/formula_ops.h"

namespace sd::ops {

CONFIGURABLE_OP_IMPL(swish, 1, 1, true, -2, 0) {
  return mapInput(block, formula::swish, {block.floatArg(0, 1)});
}

DECLARE_SYN(silu, swish);

DECLARE_TYPES(swish) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(swish) {
  op.summary("x * sigmoid(beta * x).");
  op.input("x").output("y").floatArg("beta", 1);
  op.gradient("swish_bp");
}

CONFIGURABLE_OP_IMPL(swish_bp, 2, 1, true, -2, 0) {
  return mapGradient(block, formula::swishGradient, {block.floatArg(0, 1)});
}

DECLARE_TYPES(swish_bp) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(swish_bp) {
  op.summary("The gradient of swish.");
  op.input("x").input("grad").output("grad_x").floatArg("beta", 1);
}

DECLARE_SYN(silu_bp, swish_bp);

}  // namespace sd::ops
