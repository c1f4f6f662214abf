#include "formulas/activations.h"
#include "ndops/op.h"
#include "ops/common/formula_ops.h"

namespace sd::ops {

CONFIGURABLE_OP_IMPL(hardsigmoid, 1, 1, true, 0, 0) {
  return mapInput(block, formula::hardSigmoid);
}

DECLARE_TYPES(hardsigmoid) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(hardsigmoid) {
  op.summary("0.2 * x + 0.5 limited to [0, 1].");
  op.input("x").output("y");
  op.gradient("hardsigmoid_bp");
}

CONFIGURABLE_OP_IMPL(hardsigmoid_bp, 2, 1, true, 0, 0) {
  return mapGradient(block, formula::hardSigmoidGradient);
}

DECLARE_TYPES(hardsigmoid_bp) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(hardsigmoid_bp) {
  op.summary("The gradient of hardsigmoid.");
  op.input("x").input("grad").output("grad_x");
}

}  // namespace sd::ops
