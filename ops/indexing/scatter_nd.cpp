#include "kernels/indexing/gather.h"
#include "kernels/moving/dense.h"
#include "ops/indexing/indexed_slices.h"

namespace sd::ops {

CUSTOM_OP_IMPL(scatter_nd, 3, 1, false, 0, 0) {
  const NDArray& indices = block.input(0);
  const NDArray& y = block.output(0);
  indexing::sumAtIndices(block.input(1), indexing::coordinateAxes(indices, y.dims()),
                         kernels::checkedCoordinates(indices, y.dims()), y);
  return Status::OK;
}

DECLARE_SHAPE_FN(scatter_nd) {
  const NDArray& updates = block.input(1);
  const NDArray& shape = block.input(2);
  requireRank("shape", shape, 1);

  const Shape result(updates.dataType(), kernels::readDims(shape), updates.ordering());
  requireDims("updates", updates, indexing::dimsAtCoordinates(block.input(0), result.dims()));
  return block.outputShapes(result);
}

DECLARE_TYPES(scatter_nd) {
  getOpDescriptor()
      ->setAllowedInputTypes({ALL_INTS})
      ->setAllowedInputTypes(1, {ALL_NUMBERS})
      ->setAllowedOutputTypes({ALL_NUMBERS});
}

DESCRIBE_OP(scatter_nd) {
  op.summary("Zeros of the given shape, with each update added to the slice at its coordinates.");
  op.input("indices").indices().shaped("[..., K]").input("updates").input("shape").indices();
  op.output("y").shaped("given by shape").typed("like updates");
  indexing::describeScatterFlags(op.gradient("scatter_nd_bp").tensorflow("ScatterNd"), false);
}

CUSTOM_OP_IMPL(scatter_nd_bp, 2, 1, false, 0, 0) {
  const NDArray& indices = block.input(0);
  const NDArray& grad = block.input(1);
  kernels::gather(grad, indexing::coordinateAxes(indices, grad.dims()),
                  kernels::checkedCoordinates(indices, grad.dims()), block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(scatter_nd_bp) {
  const NDArray& grad = block.input(1);
  require(!grad.shape().isShapeless(), "grad cannot be the rank-0 empty array");
  return block.outputShapes(
      Shape(grad.dataType(), indexing::dimsAtCoordinates(block.input(0), grad.dims())));
}

DECLARE_TYPES(scatter_nd_bp) {
  getOpDescriptor()
      ->setAllowedInputTypes(0, {ALL_INTS})
      ->setAllowedInputTypes(1, {ALL_FLOATS})
      ->setAllowedOutputTypes({ALL_FLOATS});
}

DESCRIBE_OP(scatter_nd_bp) {
  op.summary("The gradient of scatter_nd.");
  op.input("indices").indices().shaped("[..., K]").input("grad");
  op.output("grad_updates").shaped("indices without its last axis, then grad without its first K");
  op.typed("like grad");
  indexing::describeScatterFlags(op, false);
}

}  // namespace sd::ops
