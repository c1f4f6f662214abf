#include "formulas/division.h"
#include "ops/common/formula_ops.h"

namespace sd::ops {
namespace {

/// A bool cannot be the divisor, which is input `Divisor`.
template <int Divisor>
void allowDivisionTypes(OpDescriptor* op) {
  allowArithmeticTypes(op);
  op->setAllowedInputTypes(Divisor, {ALL_NUMBERS});
}

void allowRealDivisionTypes(OpDescriptor* op) {
  allowArithmeticTypes(op);
  op->setAllowedInputTypes(0, {ALL_FLOATS});
}

void gradientsOfSteps(BinaryInput x, BinaryInput y, const NDArray& /*grad*/) {
  x.gradient.nullify();
  y.gradient.nullify();
}

}  // namespace

BINARY_OP_IMPL(divide, allowDivisionTypes<1>, kernels::divide) {
  describeBinary(op, "x / y. Integers truncate.");
  op.formula(just<formula::quotient>);
  op.gradient("divide_bp").onnx("Div").tensorflow("Div");
}

DECLARE_SYN(Div, divide);

BINARY_GRADIENT_OP_IMPL(divide_bp, divide, gradientsFrom<formula::quotientGradients>);

BINARY_OP_IMPL(realdiv, allowRealDivisionTypes, kernels::divide) {
  describeBinary(op, "x / y, for a float x.");
  op.gradient("realdiv_bp").tensorflow("RealDiv");
}

DECLARE_SYN(RealDiv, realdiv);

BINARY_GRADIENT_OP_IMPL(realdiv_bp, realdiv, gradientsFrom<formula::quotientGradients>);

BINARY_OP_IMPL(reversedivide, allowDivisionTypes<0>, swapped<kernels::divide>) {
  describeBinary(op, "y / x. Integers truncate.");
  op.gradient("reversedivide_bp");
}

DECLARE_SYN(RDiv, reversedivide);

BINARY_GRADIENT_OP_IMPL(reversedivide_bp, reversedivide,
                        swappedGradients<gradientsFrom<formula::quotientGradients>>);

BINARY_OP_IMPL(divide_no_nan, allowDivisionTypes<1>, kernels::divideOrZero) {
  describeBinary(op, "x / y, or 0 where y is 0.");
  op.gradient("divide_no_nan_bp").tensorflow("DivNoNan");
}

BINARY_GRADIENT_OP_IMPL(divide_no_nan_bp, divide_no_nan,
                        gradientsFrom<formula::safeQuotientGradients>);

BINARY_OP_IMPL(floordiv, allowDivisionTypes<1>, kernels::flooredDivide) {
  describeBinary(op, "x / y, rounded down.");
  op.gradient("floordiv_bp").tensorflow("FloorDiv");
}

DECLARE_SYN(floor_divide, floordiv);

BINARY_GRADIENT_OP_IMPL(floordiv_bp, floordiv, gradientsOfSteps);

BINARY_OP_IMPL(truncatediv, allowArithmeticTypes, kernels::truncatedDivide) {
  describeBinary(op, "x / y, rounded toward zero.");
  op.gradient("floordiv_bp").tensorflow("TruncateDiv");
}

}  // namespace sd::ops
