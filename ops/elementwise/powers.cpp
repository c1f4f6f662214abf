#include "formulas/arithmetic.h"
#include "formulas/power.h"
#include "ops/common/formula_ops.h"

namespace sd::ops {
namespace {

/// Whether y is one number that the dtype of x holds, as nearly every exponent is.
bool fitsTypeOf(const NDArray& x, const NDArray& y) {
  return y.lengthOf() == 1 && roundedTo(x.dataType(), y.e<double>(0)) == y.e<double>(0);
}

void powerOfMixedTypes(const NDArray& x, const NDArray& y, const NDArray& z) {
  DataType type = x.isR() || y.isR() ? DOUBLE : INT64;
  if (x.dataType() == y.dataType() || fitsTypeOf(x, y)) type = x.dataType();
  kernels::power(convertedTo(type, x), convertedTo(type, y), z);
}

}  // namespace

BINARY_OP_IMPL(Pow, allowNumberTypes, kernels::power) {
  describeBinary(op, "x to the power y.");
  op.gradient("Pow_bp").onnx("Pow").tensorflow("Pow");
}

DECLARE_SYN(pow, Pow);
DECLARE_SYN(power, Pow);

BINARY_GRADIENT_OP_IMPL(Pow_bp, Pow, gradientsFrom<formula::powerGradients>);

DECLARE_SYN(pow_bp, Pow_bp);

BROADCASTABLE_OP_IMPL(raise_to, 0, 0) {
  return applyUnconverted(block, powerOfMixedTypes);
}

DECLARE_TYPES(raise_to) {
  allowNumberTypes(getOpDescriptor());
}

DESCRIBE_OP(raise_to) {
  describeBinary(op, "x to the power y, in the dtype of x. Unlike Pow, it does not round y first.");
  op.promotes(OpFacts::Promotion::Never).gradient("Pow_bp");
}

MAP_OP_IMPL(square, allowArithmeticTypes, formula::square) {
  describeMap(op, "x * x.");
  op.gradient("square_bp").tensorflow("Square");
}

MAP_GRADIENT_OP_IMPL(square_bp, square, formula::squareGradient);

MAP_OP_IMPL(sqrt, allowFloats, formula::sqrt) {
  describeMap(op, "The square root.");
  op.gradient("sqrt_bp").onnx("Sqrt").tensorflow("Sqrt");
}

MAP_GRADIENT_OP_IMPL(sqrt_bp, sqrt, formula::sqrtGradient);

MAP_OP_IMPL(rsqrt, allowFloats, formula::rsqrt) {
  describeMap(op, "1 / sqrt(x).");
  op.gradient("rsqrt_bp").tensorflow("Rsqrt");
}

MAP_GRADIENT_OP_IMPL(rsqrt_bp, rsqrt, formula::rsqrtGradient);

MAP_OP_IMPL(reciprocal, allowFloats, formula::reciprocal) {
  describeMap(op, "1 / x.");
  op.gradient("reciprocal_bp").onnx("Reciprocal").tensorflow("Reciprocal");
}

MAP_GRADIENT_OP_IMPL(reciprocal_bp, reciprocal, formula::reciprocalGradient);

}  // namespace sd::ops
