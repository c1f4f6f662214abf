#include "kernels/copy.h"
#include "kernels/reduce.h"
#include "ops/reduce/reduction.h"

namespace sd::ops {

CUSTOM_OP_IMPL(reduce_sum, -1, 1, false, 0, 0) {
  kernels::reduce(kernels::Fold::Sum, block.input(0), Reduction(block, 1).axes, block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(reduce_sum) {
  const NDArray& x = block.input(0);
  return block.outputShapes(Shape(x.dataType(), Reduction(block, 1).resultDims, x.ordering()));
}

DECLARE_TYPES(reduce_sum) {
  getOpDescriptor()->setAllowedInputTypes({ALL_NUMBERS_AND_BOOL})->setSameMode(true);
}

DESCRIBE_OP(reduce_sum) {
  describeReduction(op, "The sum over the axes, or over all of them.");
  op.gradient("reduce_sum_bp").onnx("ReduceSum").tensorflow("Sum");
}

CUSTOM_OP_IMPL(reduce_sum_bp, -1, 1, false, 0, 0) {
  kernels::copy(Reduction(block, 2).spread(block.input(1)), block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(reduce_sum_bp) {
  return block.outputShapes(block.input(0).shape());
}

DECLARE_TYPES(reduce_sum_bp) {
  getOpDescriptor()->setAllowedInputTypes({ALL_NUMBERS})->setAllowedOutputTypes({ALL_FLOATS});
}

DESCRIBE_OP(reduce_sum_bp) {
  describeReductionGradient(op, "The gradient of reduce_sum.");
}

}  // namespace sd::ops
