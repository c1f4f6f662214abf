#include "ops/reduce/reduction.h"

namespace sd::ops {

CUSTOM_OP_IMPL(reduce_prod, -1, 1, false, 0, 0) {
  return runReduction(block, statistic::product);
}

DECLARE_SHAPE_FN(reduce_prod) {
  return reductionShape(block);
}

DECLARE_TYPES(reduce_prod) {
  allowExactTypes(getOpDescriptor());
}

DESCRIBE_OP(reduce_prod) {
  describeReduction(op, "The product over the axes, or over all of them.");
  op.gradient("reduce_prod_bp").onnx("ReduceProd").tensorflow("Prod");
}

CUSTOM_OP_IMPL(reduce_prod_bp, -1, 1, false, 0, 0) {
  const ReductionGradient r(block);
  const NDArray nonZeros = r.measured({kernels::Fold::Product, &formula::oneIfZero});
  return r.write(formula::productGradient, {r.x, r.g, nonZeros, r.measured(statistic::zeros)});
}

DECLARE_SHAPE_FN(reduce_prod_bp) {
  return reductionGradientShape(block);
}

DECLARE_TYPES(reduce_prod_bp) {
  allowGradientTypes(getOpDescriptor());
}

DESCRIBE_OP(reduce_prod_bp) {
  describeReductionGradient(op, "The gradient of reduce_prod.");
}

}  // namespace sd::ops
