// Updates to slices of axis 0. Those to one index are applied in order.
#include "ops/indexing/scatter_call.h"

namespace sd::ops {

using indexing::Addressing;
using kernels::Combine;

OP_IMPL(scatter_add, 3, 1, true) {
  return indexing::runScatter(block, Addressing::Index, Combine::Add);
}
DECLARE_SYN(ScatterAdd, scatter_add);

DESCRIBE_OP(scatter_add) {
  op.summary("x with each update added to the slice of axis 0 at its index.");
  indexing::describeScatter(op.tensorflow("ScatterAdd"), "scatter_add_bp", Combine::Add);
}

CUSTOM_OP_IMPL(scatter_add_bp, 4, 2, false, 0, 0) {
  return indexing::runScatterGradient(block, Addressing::Index, Combine::Add);
}

NDOPS_SCATTER_PARTS(scatter_add, Index, Add)

OP_IMPL(scatter_sub, 3, 1, true) {
  return indexing::runScatter(block, Addressing::Index, Combine::Subtract);
}
DECLARE_SYN(ScatterSub, scatter_sub);

DESCRIBE_OP(scatter_sub) {
  op.summary("x with each update subtracted from the slice of axis 0 at its index.");
  indexing::describeScatter(op.tensorflow("ScatterSub"), "scatter_sub_bp", Combine::Subtract);
}

CUSTOM_OP_IMPL(scatter_sub_bp, 4, 2, false, 0, 0) {
  return indexing::runScatterGradient(block, Addressing::Index, Combine::Subtract);
}

NDOPS_SCATTER_PARTS(scatter_sub, Index, Subtract)

OP_IMPL(scatter_mul, 3, 1, true) {
  return indexing::runScatter(block, Addressing::Index, Combine::Multiply);
}
DECLARE_SYN(ScatterMul, scatter_mul);

DESCRIBE_OP(scatter_mul) {
  op.summary("x with the slice of axis 0 at each index multiplied by its update.");
  indexing::describeScatter(op.tensorflow("ScatterMul"), "scatter_mul_bp", Combine::Multiply);
}

CUSTOM_OP_IMPL(scatter_mul_bp, 4, 2, false, 0, 0) {
  return indexing::runScatterGradient(block, Addressing::Index, Combine::Multiply);
}

NDOPS_SCATTER_PARTS(scatter_mul, Index, Multiply)

OP_IMPL(scatter_div, 3, 1, true) {
  return indexing::runScatter(block, Addressing::Index, Combine::Divide);
}
DECLARE_SYN(ScatterDiv, scatter_div);

DESCRIBE_OP(scatter_div) {
  op.summary("x with the slice of axis 0 at each index divided by its update.");
  indexing::describeScatter(op.tensorflow("ScatterDiv"), "scatter_div_bp", Combine::Divide);
}

CUSTOM_OP_IMPL(scatter_div_bp, 4, 2, false, 0, 0) {
  return indexing::runScatterGradient(block, Addressing::Index, Combine::Divide);
}

NDOPS_SCATTER_PARTS(scatter_div, Index, Divide)

OP_IMPL(scatter_max, 3, 1, true) {
  return indexing::runScatter(block, Addressing::Index, Combine::Max);
}
DECLARE_SYN(ScatterMax, scatter_max);

DESCRIBE_OP(scatter_max) {
  op.summary("x with the slice of axis 0 at each index raised to at least its update.");
  indexing::describeScatter(op.tensorflow("ScatterMax"), "scatter_max_bp", Combine::Max);
}

CUSTOM_OP_IMPL(scatter_max_bp, 4, 2, false, 0, 0) {
  return indexing::runScatterGradient(block, Addressing::Index, Combine::Max);
}

NDOPS_SCATTER_PARTS(scatter_max, Index, Max)

OP_IMPL(scatter_min, 3, 1, true) {
  return indexing::runScatter(block, Addressing::Index, Combine::Min);
}
DECLARE_SYN(ScatterMin, scatter_min);

DESCRIBE_OP(scatter_min) {
  op.summary("x with the slice of axis 0 at each index lowered to at most its update.");
  indexing::describeScatter(op.tensorflow("ScatterMin"), "scatter_min_bp", Combine::Min);
}

CUSTOM_OP_IMPL(scatter_min_bp, 4, 2, false, 0, 0) {
  return indexing::runScatterGradient(block, Addressing::Index, Combine::Min);
}

NDOPS_SCATTER_PARTS(scatter_min, Index, Min)

OP_IMPL(scatter_upd, 3, 1, true) {
  return indexing::runScatter(block, Addressing::Index, Combine::Assign);
}
DECLARE_SYN(ScatterUpdate, scatter_upd);

DESCRIBE_OP(scatter_upd) {
  op.summary("x with the slice of axis 0 at each index replaced by its last update.");
  indexing::describeScatter(op.tensorflow("ScatterUpdate"), "scatter_upd_bp", Combine::Assign);
}

CUSTOM_OP_IMPL(scatter_upd_bp, 4, 2, false, 0, 0) {
  return indexing::runScatterGradient(block, Addressing::Index, Combine::Assign);
}

NDOPS_SCATTER_PARTS(scatter_upd, Index, Assign)

}  // namespace sd::ops
