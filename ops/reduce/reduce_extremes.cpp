// The largest and smallest values and magnitudes. The first extreme gets the whole gradient.
#include "kernels/reducing/extremes.h"
#include "ops/reduce/reduction.h"

namespace sd::ops {
namespace {

using kernels::Extreme;

Status routeToExtreme(const ReductionGradient& r, Extreme extreme) {
  kernels::extremeGradient(extreme, r.x, r.g, r.axes, r.gradX);
  return Status::OK;
}

}  // namespace

Status differentiateMax(const ReductionGradient& r) {
  return routeToExtreme(r, Extreme::Largest);
}

Status differentiateMin(const ReductionGradient& r) {
  return routeToExtreme(r, Extreme::Smallest);
}

STATISTIC_OP_IMPL(reduce_max, allowArithmeticTypes, statistic::max) {
  describeReduction(op, "The largest element over the axes, or NaN if there is one.");
  op.gradient("reduce_max_bp").onnx("ReduceMax").tensorflow("Max");
}

STATISTIC_GRADIENT_OP_IMPL(reduce_max_bp, reduce_max) {
  return differentiateMax(ReductionGradient(block));
}

STATISTIC_OP_IMPL(reduce_min, allowArithmeticTypes, statistic::min) {
  describeReduction(op, "The smallest element over the axes, or NaN if there is one.");
  op.gradient("reduce_min_bp").onnx("ReduceMin").tensorflow("Min");
}

STATISTIC_GRADIENT_OP_IMPL(reduce_min_bp, reduce_min) {
  return differentiateMin(ReductionGradient(block));
}

STATISTIC_OP_IMPL(reduce_norm_max, allowExactTypes, statistic::maxMagnitude) {
  describeReduction(op, "The largest magnitude over the axes.");
  op.gradient("reduce_norm_max_bp");
}

STATISTIC_GRADIENT_OP_IMPL(reduce_norm_max_bp, reduce_norm_max) {
  return routeToExtreme(ReductionGradient(block), Extreme::LargestMagnitude);
}

STATISTIC_OP_IMPL(reduce_abs_min, allowExactTypes, statistic::minMagnitude) {
  describeReduction(op, "The smallest magnitude over the axes.");
  op.gradient("reduce_abs_min_bp");
}

STATISTIC_GRADIENT_OP_IMPL(reduce_abs_min_bp, reduce_abs_min) {
  return routeToExtreme(ReductionGradient(block), Extreme::SmallestMagnitude);
}

STATISTIC_OP_IMPL(nanmax, allowArithmeticTypes, statistic::maxNumber) {
  describeReduction(op, "The largest element over the axes, skipping NaN.");
  op.gradient("reduce_max_bp");
}

STATISTIC_OP_IMPL(nanmin, allowArithmeticTypes, statistic::minNumber) {
  describeReduction(op, "The smallest element over the axes, skipping NaN.");
  op.gradient("reduce_min_bp");
}

}  // namespace sd::ops
