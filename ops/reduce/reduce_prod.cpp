#include "ops/reduce/reduction.h"

namespace sd::ops {

STATISTIC_OP_IMPL(reduce_prod, allowExactTypes, statistic::product) {
  describeReduction(op, "The product over the axes.");
  op.gradient("reduce_prod_bp").onnx("ReduceProd").tensorflow("Prod");
}

Status differentiateProduct(const ReductionGradient& r) {
  const NDArray nonZeros = r.measured({kernels::Fold::Product, &formula::oneIfZero});
  return r.write(formula::productGradient, {r.x, r.g, nonZeros, r.measured(statistic::zeros)});
}

STATISTIC_GRADIENT_OP_IMPL(reduce_prod_bp, reduce_prod) {
  return differentiateProduct(ReductionGradient(block));
}

}  // namespace sd::ops
