// Sums of magnitudes and of squares.
#include "kernels/reducing/rescaling.h"
#include "ops/reduce/reduction.h"

namespace sd::ops {

STATISTIC_OP_IMPL(reduce_norm1, allowExactTypes, statistic::norm1) {
  describeReduction(op, "The sum of magnitudes over the axes.");
  op.gradient("reduce_norm1_bp").onnx("ReduceL1");
}

Status differentiateNorm1(const ReductionGradient& r) {
  return r.writeSignTimes(r.g);
}

STATISTIC_GRADIENT_OP_IMPL(reduce_norm1_bp, reduce_norm1) {
  return differentiateNorm1(ReductionGradient(block));
}

STATISTIC_OP_IMPL(reduce_abs_mean, allowFloatOutput, statistic::meanMagnitude) {
  describeReduction(op, "The mean magnitude over the axes.");
  op.gradient("reduce_abs_mean_bp");
}

STATISTIC_GRADIENT_OP_IMPL(reduce_abs_mean_bp, reduce_abs_mean) {
  const ReductionGradient r(block);
  return r.writeSignTimes(r.perSlice(formula::meanOfTotal, {r.g}, {r.sliceLength()}));
}

STATISTIC_OP_IMPL(reduce_norm2, allowFloatOutput, statistic::norm2) {
  describeReduction(op, "The Euclidean norm over the axes.");
  op.gradient("reduce_norm2_bp").onnx("ReduceL2").tensorflow("EuclideanNorm");
}

Status differentiateNorm2(const ReductionGradient& r) {
  const kernels::ScaledSlices x(r.x, r.axes, r.type);
  return r.write(formula::multiply, {x.values, r.perSlice(formula::overNorm, {r.g, x.totals})});
}

STATISTIC_GRADIENT_OP_IMPL(reduce_norm2_bp, reduce_norm2) {
  return differentiateNorm2(ReductionGradient(block));
}

STATISTIC_OP_IMPL(reduce_sqnorm, allowExactTypes, statistic::squaredNorm) {
  describeReduction(op, "The sum of squares over the axes.");
  op.gradient("reduce_sqnorm_bp").onnx("ReduceSumSquare");
}

Status differentiateSquaredNorm(const ReductionGradient& r) {
  return r.write(formula::multiply, {r.x, r.perSlice(formula::scale, {r.g}, {2})});
}

STATISTIC_GRADIENT_OP_IMPL(reduce_sqnorm_bp, reduce_sqnorm) {
  return differentiateSquaredNorm(ReductionGradient(block));
}

}  // namespace sd::ops
