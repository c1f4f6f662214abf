// The largest and smallest values and magnitudes. The first extreme gets the whole gradient.
#include "kernels/reducing/extremes.h"
#include "ops/reduce/reduction.h"

namespace sd::ops {
namespace {

using kernels::Extreme;

Status routeToExtreme(const Context& block, Extreme extreme) {
  const ReductionGradient r(block);

  kernels::extremeGradient(extreme, r.x, r.g, r.axes, r.gradX);
  return Status::OK;
}

}  // namespace

CUSTOM_OP_IMPL(reduce_max, -1, 1, false, 0, 0) {
  return runReduction(block, statistic::max);
}

DECLARE_SHAPE_FN(reduce_max) {
  return reductionShape(block);
}

DECLARE_TYPES(reduce_max) {
  allowSameType(getOpDescriptor());
}

DESCRIBE_OP(reduce_max) {
  describeReduction(op, "The largest element over the axes, or NaN if there is one.");
  op.gradient("reduce_max_bp").onnx("ReduceMax").tensorflow("Max");
}

CUSTOM_OP_IMPL(reduce_max_bp, -1, 1, false, 0, 0) {
  return routeToExtreme(block, Extreme::Largest);
}

DECLARE_SHAPE_FN(reduce_max_bp) {
  return reductionGradientShape(block);
}

DECLARE_TYPES(reduce_max_bp) {
  allowGradientTypes(getOpDescriptor());
}

DESCRIBE_OP(reduce_max_bp) {
  describeReductionGradient(op, "The gradient of reduce_max.");
}

CUSTOM_OP_IMPL(reduce_min, -1, 1, false, 0, 0) {
  return runReduction(block, statistic::min);
}

DECLARE_SHAPE_FN(reduce_min) {
  return reductionShape(block);
}

DECLARE_TYPES(reduce_min) {
  allowSameType(getOpDescriptor());
}

DESCRIBE_OP(reduce_min) {
  describeReduction(op, "The smallest element over the axes, or NaN if there is one.");
  op.gradient("reduce_min_bp").onnx("ReduceMin").tensorflow("Min");
}

CUSTOM_OP_IMPL(reduce_min_bp, -1, 1, false, 0, 0) {
  return routeToExtreme(block, Extreme::Smallest);
}

DECLARE_SHAPE_FN(reduce_min_bp) {
  return reductionGradientShape(block);
}

DECLARE_TYPES(reduce_min_bp) {
  allowGradientTypes(getOpDescriptor());
}

DESCRIBE_OP(reduce_min_bp) {
  describeReductionGradient(op, "The gradient of reduce_min.");
}

CUSTOM_OP_IMPL(reduce_norm_max, -1, 1, false, 0, 0) {
  return runReduction(block, statistic::maxMagnitude);
}

DECLARE_SHAPE_FN(reduce_norm_max) {
  return reductionShape(block);
}

DECLARE_TYPES(reduce_norm_max) {
  allowExactTypes(getOpDescriptor());
}

DESCRIBE_OP(reduce_norm_max) {
  describeReduction(op, "The largest magnitude over the axes.");
  op.gradient("reduce_norm_max_bp");
}

CUSTOM_OP_IMPL(reduce_norm_max_bp, -1, 1, false, 0, 0) {
  return routeToExtreme(block, Extreme::LargestMagnitude);
}

DECLARE_SHAPE_FN(reduce_norm_max_bp) {
  return reductionGradientShape(block);
}

DECLARE_TYPES(reduce_norm_max_bp) {
  allowGradientTypes(getOpDescriptor());
}

DESCRIBE_OP(reduce_norm_max_bp) {
  describeReductionGradient(op, "The gradient of reduce_norm_max.");
}

CUSTOM_OP_IMPL(reduce_abs_min, -1, 1, false, 0, 0) {
  return runReduction(block, statistic::minMagnitude);
}

DECLARE_SHAPE_FN(reduce_abs_min) {
  return reductionShape(block);
}

DECLARE_TYPES(reduce_abs_min) {
  allowExactTypes(getOpDescriptor());
}

DESCRIBE_OP(reduce_abs_min) {
  describeReduction(op, "The smallest magnitude over the axes.");
  op.gradient("reduce_abs_min_bp");
}

CUSTOM_OP_IMPL(reduce_abs_min_bp, -1, 1, false, 0, 0) {
  return routeToExtreme(block, Extreme::SmallestMagnitude);
}

DECLARE_SHAPE_FN(reduce_abs_min_bp) {
  return reductionGradientShape(block);
}

DECLARE_TYPES(reduce_abs_min_bp) {
  allowGradientTypes(getOpDescriptor());
}

DESCRIBE_OP(reduce_abs_min_bp) {
  describeReductionGradient(op, "The gradient of reduce_abs_min.");
}

CUSTOM_OP_IMPL(nanmax, -1, 1, false, 0, 0) {
  return runReduction(block, statistic::maxNumber);
}

DECLARE_SHAPE_FN(nanmax) {
  return reductionShape(block);
}

DECLARE_TYPES(nanmax) {
  allowSameType(getOpDescriptor());
}

DESCRIBE_OP(nanmax) {
  describeReduction(op, "The largest element over the axes, skipping NaN.");
  op.gradient("reduce_max_bp");
}

CUSTOM_OP_IMPL(nanmin, -1, 1, false, 0, 0) {
  return runReduction(block, statistic::minNumber);
}

DECLARE_SHAPE_FN(nanmin) {
  return reductionShape(block);
}

DECLARE_TYPES(nanmin) {
  allowSameType(getOpDescriptor());
}

DESCRIBE_OP(nanmin) {
  describeReduction(op, "The smallest element over the axes, skipping NaN.");
  op.gradient("reduce_min_bp");
}

}  // namespace sd::ops
