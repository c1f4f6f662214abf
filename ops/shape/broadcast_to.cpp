#include "kernels/moving/dense.h"
#include "kernels/reducing/reduce.h"
#include "ops/common/string_numbers.h"
#include "ops/shape/gradients.h"
#include "ops/shape/outputs.h"

namespace sd::ops {
namespace {

void requireStretchesTo(const NDArray& x, DimSpan dims) {
  require(x.rankOf() <= dims.size(), "shape {} cannot be broadcast to {}, which has fewer axes",
          x.dims(), dims);
  requireBroadcastsTo(x, dims);
}

Dims listedShape(const Context& block) {
  const NDArray& list = block.input(1);
  require(list.rankOf() <= 1, "shape must be a vector, got shape {}", list.dims());
  return kernels::readDims(list);
}

Dims stretchedDims(const Context& block) {
  const Dims dims = listedShape(block);
  requireStretchesTo(block.input(0), dims);
  return dims;
}

Dims commonDims(const Context& block) {
  const Dims dims = broadcastDims(block.input(0).dims(), listedShape(block));
  requireStretchesTo(block.input(0), dims);
  return dims;
}

template <Dims (*OutputDims)(const Context&)>
std::optional<NDArray> stretchedView(const Context& block, int /*output*/) {
  return views::broadcast(block.input(0), OutputDims(block));
}

/// The part of `array` that tile_to_shape reads: only index 0 of an axis that `dims` makes 1.
NDArray partToStretch(const NDArray& array, DimSpan dims) {
  NDArray part = array.view();
  const int added = dims.size() - array.rankOf();
  for (int axis = 0; added >= 0 && axis < array.rankOf(); ++axis) {
    if (dims[added + axis] == 1 && array.dims()[axis] > 1) part = views::slice(part, axis, 0, 1);
  }
  requireStretchesTo(part, dims);
  return part;
}

void sumOverStretchedAxes(const NDArray& grad, const NDArray& result) {
  if (grad.isEmpty()) {
    result.nullify();
    return;
  }
  const AxisSet axes = kernels::stretchedAxes(result.dims(), grad.dims());
  kernels::reduce(kernels::Fold::Sum, grad, axes, result);
}

}  // namespace

CUSTOM_OP_IMPL(broadcast_to, 2, 1, false, 0, 0) {
  kernels::copy(block.input(0), block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(broadcast_to) {
  return block.outputShapes(shapes::shapeLike(block.input(0), stretchedDims(block)));
}

DECLARE_TYPES(broadcast_to) {
  shapes::allowCopyTypes(getOpDescriptor());
}

DESCRIBE_OP(broadcast_to) {
  op.summary("A copy of x stretched to a shape, as numpy.broadcast_to.");
  op.input("x").input("shape").indices().output("y").shaped("given by shape");
  op.viewOf(stretchedView<stretchedDims>).gradient("broadcast_to_bp").tensorflow("BroadcastTo");
}

CUSTOM_OP_IMPL(expand, 2, 1, false, 0, 0) {
  return moveElements(block, [](Context& call) { kernels::copy(call.input(0), call.output(0)); });
}

DECLARE_SHAPE_FN(expand) {
  return block.outputShapes(shapes::shapeLike(block.input(0), commonDims(block)));
}

DECLARE_TYPES(expand) {
  shapes::allowIndexedCopyTypes(getOpDescriptor());
}

DESCRIBE_OP(expand) {
  op.summary("x broadcast against a shape, which may itself have fewer axes, or sizes of 1.");
  op.input("x").input("shape").indices().output("y").shaped("x and shape broadcast together");
  op.viewOf(stretchedView<commonDims>).gradient("broadcast_to_bp").onnx("Expand");
}

CUSTOM_OP_IMPL(broadcast_to_bp, 2, 1, false, 0, 0) {
  sumOverStretchedAxes(block.input(1), block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(broadcast_to_bp) {
  requireStretchesTo(block.input(0), block.input(1).dims());
  return shapes::shapesOfInputs(block);
}

DECLARE_TYPES(broadcast_to_bp) {
  shapes::allowGradientTypes(getOpDescriptor());
}

DESCRIBE_OP(broadcast_to_bp) {
  op.summary("The gradient of broadcast_to and expand: grad summed over the stretched axes.");
  op.input("x").shapeOnly().input("grad").output("grad_x");
}

CUSTOM_OP_IMPL(tile_to_shape, 1, 1, false, 0, -1) {
  kernels::copy(partToStretch(block.input(0), block.intArgs()), block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(tile_to_shape) {
  partToStretch(block.input(0), block.intArgs());
  return block.outputShapes(shapes::shapeLike(block.input(0), block.intArgs()));
}

DECLARE_TYPES(tile_to_shape) {
  shapes::allowCopyTypes(getOpDescriptor());
}

DESCRIBE_OP(tile_to_shape) {
  op.summary("x broadcast to a shape. Where the shape has a 1, index 0 of a longer axis is taken.");
  op.input("x").output("y").shaped("given by shape").intArgs("shape").gradient("tile_to_shape_bp");
}

CUSTOM_OP_IMPL(tile_to_shape_bp, 2, 1, true, 0, -1) {
  const NDArray& gradX = block.output(0);
  const NDArray part = partToStretch(gradX, block.input(1).dims());
  if (part.lengthOf() < gradX.lengthOf()) gradX.nullify();
  sumOverStretchedAxes(block.input(1), part);
  return Status::OK;
}

DECLARE_SHAPE_FN(tile_to_shape_bp) {
  partToStretch(block.input(0), block.input(1).dims());
  return shapes::shapesOfInputs(block);
}

DECLARE_TYPES(tile_to_shape_bp) {
  shapes::allowGradientTypes(getOpDescriptor());
}

DESCRIBE_OP(tile_to_shape_bp) {
  op.summary("The gradient of tile_to_shape: grad summed over the axes that were stretched.");
  op.input("x").input("grad").output("grad_x").intArgs("shape").about("has no effect");
}

}  // namespace sd::ops
