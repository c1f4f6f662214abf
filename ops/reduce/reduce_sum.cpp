#include "kernels/copy.h"
#include "ops/reduce/reduction.h"

namespace sd::ops {

CUSTOM_OP_IMPL(reduce_sum, -1, 1, false, 0, 0) {
  return runReduction(block, statistic::sum);
}

DECLARE_SHAPE_FN(reduce_sum) {
  return reductionShape(block);
}

DECLARE_TYPES(reduce_sum) {
  allowSameType(getOpDescriptor());
}

DESCRIBE_OP(reduce_sum) {
  describeReduction(op, "The sum over the axes, or over all of them.");
  op.gradient("reduce_sum_bp").onnx("ReduceSum").tensorflow("Sum");
}

CUSTOM_OP_IMPL(reduce_sum_bp, -1, 1, false, 0, 0) {
  const ReductionGradient r(block);
  kernels::copy(r.g, r.gradX);
  return Status::OK;
}

DECLARE_SHAPE_FN(reduce_sum_bp) {
  const NDArray& x = block.input(0);
  requireOnePerSlice(block.input(1), x.dims(), Reduction(block, 2, x.dims()).axes);
  return block.outputShapes(x.shape());
}

DECLARE_TYPES(reduce_sum_bp) {
  allowGradientTypes(getOpDescriptor());
}

DESCRIBE_OP(reduce_sum_bp) {
  describeReductionGradient(op, "The gradient of reduce_sum.");
}

}  // namespace sd::ops
