// Updates to the slices whose leading coordinates are the rows of `indices`.
#include "ops/indexing/scatter_call.h"

namespace sd::ops {

using indexing::Addressing;
using kernels::Combine;

OP_IMPL(scatter_nd_add, 3, 1, true) {
  return indexing::runScatter(block, Addressing::Coordinates, Combine::Add);
}

DESCRIBE_OP(scatter_nd_add) {
  op.summary("x with each update added to the slice at its coordinates.");
  indexing::describeScatter(op.tensorflow("ScatterNdAdd"), "scatter_nd_add_bp", Combine::Add);
}

CUSTOM_OP_IMPL(scatter_nd_add_bp, 4, 2, false, 0, 0) {
  return indexing::runScatterGradient(block, Addressing::Coordinates, Combine::Add);
}

NDOPS_SCATTER_PARTS(scatter_nd_add, Coordinates, Add)

OP_IMPL(scatter_nd_sub, 3, 1, true) {
  return indexing::runScatter(block, Addressing::Coordinates, Combine::Subtract);
}

DESCRIBE_OP(scatter_nd_sub) {
  op.summary("x with each update subtracted from the slice at its coordinates.");
  indexing::describeScatter(op.tensorflow("ScatterNdSub"), "scatter_nd_sub_bp", Combine::Subtract);
}

CUSTOM_OP_IMPL(scatter_nd_sub_bp, 4, 2, false, 0, 0) {
  return indexing::runScatterGradient(block, Addressing::Coordinates, Combine::Subtract);
}

NDOPS_SCATTER_PARTS(scatter_nd_sub, Coordinates, Subtract)

OP_IMPL(scatter_nd_update, 3, 1, true) {
  return indexing::runScatter(block, Addressing::Coordinates, Combine::Assign);
}

DESCRIBE_OP(scatter_nd_update) {
  op.summary("x with the slice at each row of coordinates replaced by its last update.");
  indexing::describeScatter(op.tensorflow("ScatterNdUpdate"), "scatter_nd_update_bp",
                            Combine::Assign);
}

CUSTOM_OP_IMPL(scatter_nd_update_bp, 4, 2, false, 0, 0) {
  return indexing::runScatterGradient(block, Addressing::Coordinates, Combine::Assign);
}

NDOPS_SCATTER_PARTS(scatter_nd_update, Coordinates, Assign)

}  // namespace sd::ops
