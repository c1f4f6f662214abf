#include "formulas/comparisons.h"
#include "formulas/nan_extremes.h"
#include "ops/common/formula_ops.h"

namespace sd::ops {
namespace {

/// A NaN gives y, except that libnd4j takes a lone scalar for the second operand.
template <const kernels::MapKernel& Kernel>
void mapExtreme(const NDArray& x, const NDArray& y, const NDArray& z) {
  const bool swaps = x.shape().isScalarLike() && !y.shape().isScalarLike();
  kernels::map(Kernel, {swaps ? y : x, swaps ? x : y}, {z});
}

template <const kernels::MapKernel& OfFloats, const kernels::MapKernel& OfIntegers>
void mapByKind(const NDArray& x, const NDArray& y, const NDArray& z) {
  kernels::map(x.isR() ? OfFloats : OfIntegers, {x, y}, {z});
}

constexpr auto kLargerOrNan = mapByKind<formula::largerOrNan, formula::maximum>;
constexpr auto kSmallerOrNan = mapByKind<formula::smallerOrNan, formula::minimum>;

}  // namespace

BINARY_OP_IMPL(maximum, allowArithmeticTypes, mapExtreme<formula::maximum>) {
  describeBinary(op, "x where it is greater than y, else y.");
  op.gradient("maximum_bp").onnx("Max").tensorflow("Maximum");
}

BINARY_GRADIENT_OP_IMPL(maximum_bp, maximum, gradientsFrom<formula::maximumGradients>);

BINARY_OP_IMPL(minimum, allowArithmeticTypes, mapExtreme<formula::minimum>) {
  describeBinary(op, "x where it is less than y, else y.");
  op.gradient("minimum_bp").onnx("Min").tensorflow("Minimum");
}

BINARY_GRADIENT_OP_IMPL(minimum_bp, minimum, gradientsFrom<formula::minimumGradients>);

BINARY_OP_IMPL(max_or_nan, allowArithmeticTypes, kLargerOrNan) {
  describeBinary(op, "The larger of x and y, or NaN if either is, as numpy.maximum.");
  op.formula(just<formula::largerOrNan>);
  op.gradient("maximum_bp");
}

BINARY_OP_IMPL(min_or_nan, allowArithmeticTypes, kSmallerOrNan) {
  describeBinary(op, "The smaller of x and y, or NaN if either is, as numpy.minimum.");
  op.formula(just<formula::smallerOrNan>);
  op.gradient("minimum_bp");
}

BINARY_OP_IMPL(abs_maximum, allowNumberTypes, mapPair<formula::largerMagnitude>) {
  describeBinary(op, "x where |x| > |y|, else y.");
  op.gradient("abs_maximum_bp");
}

BINARY_GRADIENT_OP_IMPL(abs_maximum_bp, abs_maximum,
                        gradientsFrom<formula::largerMagnitudeGradients>);

BINARY_OP_IMPL(abs_minimum, allowNumberTypes, mapPair<formula::smallerMagnitude>) {
  describeBinary(op, "x where |x| < |y|, else y.");
  op.gradient("abs_minimum_bp");
}

BINARY_GRADIENT_OP_IMPL(abs_minimum_bp, abs_minimum,
                        gradientsFrom<formula::smallerMagnitudeGradients>);

}  // namespace sd::ops
