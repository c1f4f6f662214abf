#include "formulas/sigmoid_activations.h"
#include "ndops/op.h"
#include "ops/common/formula_ops.h"

namespace sd::ops {

CONFIGURABLE_OP_IMPL(scaledtanh, 1, 1, true, -2, 0) {
  return mapInput(block, formula::scaledTanh, {block.floatArg(0, 1), block.floatArg(1, 1)});
}

DECLARE_TYPES(scaledtanh) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(scaledtanh) {
  op.summary("alpha * tanh(beta * x).");
  op.input("x").output("y").floatArg("alpha", 1).floatArg("beta", 1);
  op.gradient("scaledtanh_bp");
}

CONFIGURABLE_OP_IMPL(scaledtanh_bp, 2, 1, true, -2, 0) {
  return mapGradient(block, formula::scaledTanhGradient,
                     {block.floatArg(0, 1), block.floatArg(1, 1)});
}

DECLARE_TYPES(scaledtanh_bp) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(scaledtanh_bp) {
  op.summary("The gradient of scaledtanh.");
  op.input("x").input("grad").output("grad_x").floatArg("alpha", 1).floatArg("beta", 1);
}

}  // namespace sd::ops
