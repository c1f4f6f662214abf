#include "formulas/arithmetic.h"
#include "ops/common/formula_ops.h"

namespace sd::ops {
namespace {

void negativeGradient(const NDArray& /*x*/, const NDArray& grad, const NDArray& gradX,
                      kernels::Constants /*args*/) {
  kernels::map(formula::negate, {grad}, {gradX});
}

}  // namespace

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

MAP_GRADIENT_OP_IMPL(negative_bp, negative, negativeGradient);

}  // namespace sd::ops
