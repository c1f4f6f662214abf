#include "kernels/moving/copy.h"
#include "ops/reduce/reduction.h"

namespace sd::ops {

STATISTIC_OP_IMPL(reduce_mean, allowFloatOutput, statistic::mean) {
  describeReduction(op, "The mean over the axes.");
  op.gradient("reduce_mean_bp").onnx("ReduceMean").tensorflow("Mean");
}

Status differentiateMean(const ReductionGradient& r) {
  kernels::copy(r.perSlice(formula::meanOfTotal, {r.g}, {r.sliceLength()}), r.gradX);
  return Status::OK;
}

CUSTOM_OP_IMPL(reduce_mean_bp, -2, 1, false, 0, 0) {
  return differentiateMean(ReductionGradient(block));
}

DECLARE_SHAPE_FN(reduce_mean_bp) {
  return reductionGradientShape(block);
}

DECLARE_TYPES(reduce_mean_bp) {
  allowGradientTypes(getOpDescriptor());
}

DESCRIBE_OP(reduce_mean_bp) {
  describeReductionGradient(op, "The gradient of reduce_mean.");
}

}  // namespace sd::ops
