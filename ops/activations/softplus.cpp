#include "formulas/activations.h"
#include "ndops/op.h"
#include "ops/common/formula_ops.h"

namespace sd::ops {

CONFIGURABLE_OP_IMPL(softplus, 1, 1, true, 0, 0) {
  return mapInput(block, formula::softplus);
}

DECLARE_TYPES(softplus) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(softplus) {
  op.summary("log(1 + exp(x)), without overflow.");
  op.input("x").output("y");
  op.gradient("softplus_bp").onnx("Softplus").tensorflow("Softplus");
}

CONFIGURABLE_OP_IMPL(softplus_bp, 2, 1, true, 0, 0) {
  return mapGradient(block, formula::softplusGradient);
}

DECLARE_SYN(SoftplusGrad, softplus_bp);

DECLARE_TYPES(softplus_bp) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(softplus_bp) {
  op.summary("The gradient of softplus.");
  op.input("x").input("grad").output("grad_x");
}

}  // namespace sd::ops
