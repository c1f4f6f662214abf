#include "formulas/arithmetic.h"
#include "kernels/elementwise/unary.h"
#include "ops/common/dtype_rules.h"
#include "ops/common/formula_ops.h"

namespace sd::ops {

OP_IMPL(one_minus, 1, 1, true) {
  kernels::oneMinus(block.input(0), block.output(0));
  return Status::OK;
}

DECLARE_TYPES(one_minus) {
  allowNumberTypes(getOpDescriptor());
}

DESCRIBE_OP(one_minus) {
  describeMap(op, "1 - x.");
  op.gradient("negative_bp");
}

MAP_OP_IMPL(times_one_minus, allowNumberTypes, formula::timesOneMinus) {
  describeMap(op, "x * (1 - x).");
  op.gradient("times_one_minus_bp");
}

MAP_GRADIENT_OP_IMPL(times_one_minus_bp, times_one_minus, formula::timesOneMinusGradient);

CONFIGURABLE_OP_IMPL(affine, 1, 1, true, -2, 0) {
  return mapInput(block, formula::affine, {block.floatArg(0, 1), block.floatArg(1, 0)});
}

DECLARE_TYPES(affine) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(affine) {
  op.summary("scale * x + offset.");
  op.input("x").output("y").floatArg("scale", 1).floatArg("offset", 0);
  op.gradient("affine_bp");
}

CONFIGURABLE_OP_IMPL(affine_bp, 2, 1, true, -2, 0) {
  kernels::map(formula::scale, {kernels::gradientFor(block.input(0), block.input(1))},
               {block.output(0)}, {block.floatArg(0, 1)});
  return Status::OK;
}

DECLARE_TYPES(affine_bp) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(affine_bp) {
  op.summary("The gradient of affine.");
  op.input("x").input("grad").output("grad_x").floatArg("scale", 1).floatArg("offset", 0);
}

}  // namespace sd::ops
