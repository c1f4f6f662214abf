// Sums and differences.
#include "formulas/arithmetic.h"
#include "ops/common/formula_ops.h"

namespace sd::ops {
namespace {

void gradientsOfSum(BinaryInput x, BinaryInput y, const NDArray& grad) {
  sumToGradient(grad, x.gradient);
  sumToGradient(grad, y.gradient);
}

void gradientsOfDifference(BinaryInput x, BinaryInput y, const NDArray& grad) {
  gradientsOfSum(x, y, grad);
  kernels::map(formula::negate, {y.gradient}, {y.gradient});
}

}  // namespace

BINARY_OP_IMPL(add, allowArithmeticTypes, kernels::add) {
  describeBinary(op, "x + y.");
  op.formula(just<formula::add>);
  op.gradient("add_bp").onnx("Add").tensorflow("Add").tensorflow("AddV2");
}

BINARY_GRADIENT_OP_IMPL(add_bp, add, gradientsOfSum);

BINARY_OP_IMPL(subtract, allowArithmeticTypes, kernels::subtract) {
  describeBinary(op, "x - y.");
  op.formula(just<formula::subtract>);
  op.gradient("subtract_bp").onnx("Sub").tensorflow("Sub");
}

DECLARE_SYN(Sub, subtract);
DECLARE_SYN(sub, subtract);

BINARY_GRADIENT_OP_IMPL(subtract_bp, subtract, gradientsOfDifference);

BINARY_OP_IMPL(reversesubtract, allowArithmeticTypes, swapped<kernels::subtract>) {
  describeBinary(op, "y - x.");
  op.gradient("reversesubtract_bp");
}

DECLARE_SYN(RSub, reversesubtract);

BINARY_GRADIENT_OP_IMPL(reversesubtract_bp, reversesubtract,
                        swappedGradients<gradientsOfDifference>);

BINARY_OP_IMPL(squaredsubtract, allowArithmeticTypes, mapPair<formula::squaredDifference>) {
  describeBinary(op, "The square of x - y.");
  op.gradient("squaredsubtract_bp").tensorflow("SquaredDifference");
}

DECLARE_SYN(squareddifference, squaredsubtract);

BINARY_GRADIENT_OP_IMPL(squaredsubtract_bp, squaredsubtract,
                        gradientsFrom<formula::squaredDifferenceGradients>);

}  // namespace sd::ops
