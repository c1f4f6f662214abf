#include "formulas/activations.h"
#include "ndops/op.h"
#include "ops/common/formula_ops.h"

namespace sd::ops {

CONFIGURABLE_OP_IMPL(softsign, 1, 1, true, 0, 0) {
  return mapInput(block, formula::softsign);
}

DECLARE_TYPES(softsign) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(softsign) {
  op.summary("x / (1 + |x|).");
  op.input("x").output("y");
  op.gradient("softsign_bp").onnx("Softsign").tensorflow("Softsign");
}

CONFIGURABLE_OP_IMPL(softsign_bp, 2, 1, true, 0, 0) {
  return mapGradient(block, formula::softsignGradient);
}

DECLARE_SYN(SoftsignGrad, softsign_bp);

DECLARE_TYPES(softsign_bp) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(softsign_bp) {
  op.summary("The gradient of softsign.");
  op.input("x").input("grad").output("grad_x");
}

}  // namespace sd::ops
