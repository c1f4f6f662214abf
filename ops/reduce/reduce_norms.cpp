// Sums of magnitudes and of squares.
#include "kernels/reducing/units.h"
#include "ops/reduce/reduction.h"

namespace sd::ops {

CUSTOM_OP_IMPL(reduce_norm1, -1, 1, false, 0, 0) {
  return runReduction(block, statistic::norm1);
}

DECLARE_SHAPE_FN(reduce_norm1) {
  return reductionShape(block);
}

DECLARE_TYPES(reduce_norm1) {
  allowExactTypes(getOpDescriptor());
}

DESCRIBE_OP(reduce_norm1) {
  describeReduction(op, "The sum of magnitudes over the axes.");
  op.gradient("reduce_norm1_bp").onnx("ReduceL1");
}

CUSTOM_OP_IMPL(reduce_norm1_bp, -1, 1, false, 0, 0) {
  const ReductionGradient r(block);
  return r.writeSignTimes(r.g);
}

DECLARE_SHAPE_FN(reduce_norm1_bp) {
  return reductionGradientShape(block);
}

DECLARE_TYPES(reduce_norm1_bp) {
  allowGradientTypes(getOpDescriptor());
}

DESCRIBE_OP(reduce_norm1_bp) {
  describeReductionGradient(op, "The gradient of reduce_norm1.");
}

CUSTOM_OP_IMPL(reduce_abs_mean, -1, 1, false, 0, 0) {
  return runReduction(block, statistic::meanMagnitude);
}

DECLARE_SHAPE_FN(reduce_abs_mean) {
  return reductionShape(block);
}

DECLARE_TYPES(reduce_abs_mean) {
  allowFloatOutput(getOpDescriptor());
}

DESCRIBE_OP(reduce_abs_mean) {
  describeReduction(op, "The mean magnitude over the axes.");
  op.gradient("reduce_abs_mean_bp");
}

CUSTOM_OP_IMPL(reduce_abs_mean_bp, -1, 1, false, 0, 0) {
  const ReductionGradient r(block);
  return r.writeSignTimes(r.perSlice(formula::meanOfTotal, {r.g}, {r.sliceLength()}));
}

DECLARE_SHAPE_FN(reduce_abs_mean_bp) {
  return reductionGradientShape(block);
}

DECLARE_TYPES(reduce_abs_mean_bp) {
  allowGradientTypes(getOpDescriptor());
}

DESCRIBE_OP(reduce_abs_mean_bp) {
  describeReductionGradient(op, "The gradient of reduce_abs_mean.");
}

CUSTOM_OP_IMPL(reduce_norm2, -1, 1, false, 0, 0) {
  return runReduction(block, statistic::norm2);
}

DECLARE_SHAPE_FN(reduce_norm2) {
  return reductionShape(block);
}

DECLARE_TYPES(reduce_norm2) {
  allowFloatOutput(getOpDescriptor());
}

DESCRIBE_OP(reduce_norm2) {
  describeReduction(op, "The Euclidean norm over the axes.");
  op.gradient("reduce_norm2_bp").onnx("ReduceL2").tensorflow("EuclideanNorm");
}

CUSTOM_OP_IMPL(reduce_norm2_bp, -1, 1, false, 0, 0) {
  const ReductionGradient r(block);
  const kernels::ScaledSlices x(r.x, r.axes, r.type);
  return r.write(formula::multiply, {x.values, r.perSlice(formula::overNorm, {r.g, x.totals})});
}

DECLARE_SHAPE_FN(reduce_norm2_bp) {
  return reductionGradientShape(block);
}

DECLARE_TYPES(reduce_norm2_bp) {
  allowGradientTypes(getOpDescriptor());
}

DESCRIBE_OP(reduce_norm2_bp) {
  describeReductionGradient(op, "The gradient of reduce_norm2.");
}

CUSTOM_OP_IMPL(reduce_sqnorm, -1, 1, false, 0, 0) {
  return runReduction(block, statistic::squaredNorm);
}

DECLARE_SHAPE_FN(reduce_sqnorm) {
  return reductionShape(block);
}

DECLARE_TYPES(reduce_sqnorm) {
  allowExactTypes(getOpDescriptor());
}

DESCRIBE_OP(reduce_sqnorm) {
  describeReduction(op, "The sum of squares over the axes.");
  op.gradient("reduce_sqnorm_bp").onnx("ReduceSumSquare");
}

CUSTOM_OP_IMPL(reduce_sqnorm_bp, -1, 1, false, 0, 0) {
  const ReductionGradient r(block);
  return r.write(formula::multiply, {r.x, r.perSlice(formula::scale, {r.g}, {2})});
}

DECLARE_SHAPE_FN(reduce_sqnorm_bp) {
  return reductionGradientShape(block);
}

DECLARE_TYPES(reduce_sqnorm_bp) {
  allowGradientTypes(getOpDescriptor());
}

DESCRIBE_OP(reduce_sqnorm_bp) {
  describeReductionGradient(op, "The gradient of reduce_sqnorm.");
}

}  // namespace sd::ops
