#include "formulas/arithmetic.h"
#include "ops/common/formula_ops.h"

namespace sd::ops {

BINARY_OP_IMPL(multiply, allowArithmeticTypes, kernels::multiply) {
  describeBinary(op, "x * y.");
  op.formula(just<formula::multiply>);
  op.gradient("multiply_bp").onnx("Mul").tensorflow("Mul");
}

DECLARE_SYN(Mul, multiply);

BINARY_GRADIENT_OP_IMPL(multiply_bp, multiply, gradientsFrom<formula::productGradients>);

}  // namespace sd::ops
