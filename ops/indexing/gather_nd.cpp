#include "kernels/indexing/gather.h"
#include "ops/indexing/indexed_slices.h"

namespace sd::ops {
namespace {

Shape gatherNdShape(const Context& block) {
  const NDArray& x = block.input(0);
  require(!x.shape().isShapeless(), "x cannot be the rank-0 empty array");
  return {x.dataType(), indexing::dimsAtCoordinates(block.input(1), x.dims())};
}

}  // namespace

CUSTOM_OP_IMPL(gather_nd, 2, 1, false, 0, 0) {
  const NDArray& x = block.input(0);
  const NDArray& indices = block.input(1);
  kernels::gather(x, indexing::coordinateAxes(indices, x.dims()),
                  kernels::checkedCoordinates(indices, x.dims()), block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(gather_nd) {
  return block.outputShapes(gatherNdShape(block));
}

DECLARE_TYPES(gather_nd) {
  indexing::allowIndexed(getOpDescriptor(), {ALL_NUMBERS}, 1);
}

DESCRIBE_OP(gather_nd) {
  op.summary("The slices of x whose leading coordinates are the rows of indices.");
  op.input("x").input("indices").indices().shaped("[..., K]");
  op.output("y").shaped("indices without its last axis, then x without its first K");
  indexing::describeIndexCheck(op);
  op.gradient("gather_nd_bp").onnx("GatherND").tensorflow("GatherNd");
}

CUSTOM_OP_IMPL(gather_nd_bp, 3, 1, false, 0, 0) {
  const DimSpan dims = block.input(0).dims();
  const NDArray& indices = block.input(1);
  indexing::sumAtIndices(block.input(2), indexing::coordinateAxes(indices, dims),
                         kernels::checkedCoordinates(indices, dims), block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(gather_nd_bp) {
  indexing::requireGradientShape("grad", block.input(2), gatherNdShape(block));
  return block.outputShapes(block.input(0).shape());
}

DECLARE_TYPES(gather_nd_bp) {
  indexing::allowIndexed(getOpDescriptor(), {ALL_FLOATS}, 1);
}

DESCRIBE_OP(gather_nd_bp) {
  op.summary("The gradient of gather_nd.");
  indexing::describeIndexCheck(
      op.input("x").input("indices").indices().input("grad").output("grad_x"));
}

}  // namespace sd::ops
