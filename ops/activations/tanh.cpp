#include "formulas/activations.h"
#include "ndops/op.h"
#include "ops/common/formula_ops.h"

namespace sd::ops {

CONFIGURABLE_OP_IMPL(tanh, 1, 1, true, 0, 0) {
  return mapInput(block, formula::tanh);
}

DECLARE_TYPES(tanh) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(tanh) {
  op.summary("The hyperbolic tangent.");
  op.input("x").output("y");
  op.gradient("tanh_bp").onnx("Tanh").tensorflow("Tanh");
}

CONFIGURABLE_OP_IMPL(tanh_bp, 2, 1, true, 0, 0) {
  return mapGradient(block, formula::tanhGradient);
}

DECLARE_SYN(TanhGrad, tanh_bp);

DECLARE_TYPES(tanh_bp) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(tanh_bp) {
  op.summary("The gradient of tanh.");
  op.input("x").input("grad").output("grad_x");
}

}  // namespace sd::ops
