#include "formulas/activations.h"
#include "ndops/op.h"
#include "ops/common/formula_ops.h"

namespace sd::ops {

CONFIGURABLE_OP_IMPL(selu, 1, 1, true, 0, 0) {
  return mapInput(block, formula::selu);
}

DECLARE_TYPES(selu) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(selu) {
  op.summary("The scaled exponential linear unit: 1.0507 * elu(x) with alpha = 1.6733.");
  op.input("x").output("y");
  op.gradient("selu_bp").onnx("Selu").tensorflow("Selu");
}

CONFIGURABLE_OP_IMPL(selu_bp, 2, 1, true, 0, 0) {
  return mapGradient(block, formula::seluGradient);
}

DECLARE_TYPES(selu_bp) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(selu_bp) {
  op.summary("The gradient of selu.");
  op.input("x").input("grad").output("grad_x");
}

}  // namespace sd::ops
