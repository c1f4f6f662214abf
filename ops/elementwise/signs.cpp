#include "formulas/arithmetic.h"
#include "ops/common/dtype_rules.h"
#include "ops/common/formula_ops.h"

namespace sd::ops {

MAP_OP_IMPL(abs, allowArithmeticTypes, formula::abs) {
  describeMap(op, "The magnitude. The smallest signed integer stays as it is.");
  op.gradient("abs_bp").onnx("Abs").tensorflow("Abs");
}

DECLARE_SYN(absolute, abs);

MAP_GRADIENT_OP_IMPL(abs_bp, abs, formula::absGradient);

MAP_OP_IMPL(sign, allowArithmeticTypes, formula::sign) {
  describeMap(op, "-1, 0 or 1. NaN gives 0.");
  op.gradient("staircase_bp").onnx("Sign");
}

MAP_OP_IMPL(negative, allowNumberTypes, formula::negate) {
  describeMap(op, "-x.");
  op.gradient("negative_bp").onnx("Neg").tensorflow("Neg");
}

DECLARE_SYN(neg, negative);

OP_IMPL(negative_bp, 2, 1, true) {
  kernels::map(formula::negate, {kernels::gradientFor(block.input(0), block.input(1))},
               {block.output(0)});
  return Status::OK;
}

DECLARE_TYPES(negative_bp) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(negative_bp) {
  op.summary("The gradient of negative and of one_minus.");
  op.input("x").input("grad").output("grad_x");
}

}  // namespace sd::ops
