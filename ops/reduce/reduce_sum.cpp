#include "kernels/moving/copy.h"
#include "ops/reduce/reduction.h"

namespace sd::ops {

STATISTIC_OP_IMPL(reduce_sum, allowArithmeticTypes, statistic::sum) {
  describeReduction(op, "The sum over the axes.");
  op.gradient("reduce_sum_bp").onnx("ReduceSum").tensorflow("Sum");
}

Status differentiateSum(const ReductionGradient& r) {
  kernels::copy(r.g, r.gradX);
  return Status::OK;
}

CUSTOM_OP_IMPL(reduce_sum_bp, -1, 1, false, 0, 0) {
  return differentiateSum(ReductionGradient(block));
}

DECLARE_SHAPE_FN(reduce_sum_bp) {
  // Unlike the other gradients, it takes a single gradient for several slices only under keep_dims.
  const DimSpan dims = block.input(0).dims();
  if (!keepsDims(block)) requireOnePerSlice(block.input(1), dims, Reduction(block, 2, dims).axes);
  return reductionGradientShape(block);
}

DECLARE_TYPES(reduce_sum_bp) {
  allowGradientTypes(getOpDescriptor());
}

DESCRIBE_OP(reduce_sum_bp) {
  describeReductionGradient(op, "The gradient of reduce_sum.");
}

}  // namespace sd::ops
