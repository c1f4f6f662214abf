// The same elements in row-major order, under a shape that the caller gives.
#include <algorithm>

#include "ops/shape/arguments.h"
#include "ops/shape/gradients.h"
#include "ops/shape/reshaping.h"

namespace sd::ops {
namespace {

LongType productOfPositive(DimSpan dims) {
  LongType product = 1;
  for (const LongType dim : dims) product = checkedProduct(product, std::max<LongType>(dim, 1));
  return product;
}

/// Replaces a -1 among `dims` with the size that holds the rest of `x`.
void inferMissingSize(const NDArray& x, Dims& dims) {
  require(std::ranges::count(dims, -1) <= 1, "the shape {} may hold only one -1", dims);
  LongType* missing = std::ranges::find(dims, -1);
  if (missing == dims.end()) return;

  // A 0 that both shapes have says nothing of the other sizes.
  const bool sharesZero = x.isEmpty() && std::ranges::count(dims, 0) > 0;
  const LongType length = sharesZero ? productOfPositive(x.dims()) : x.lengthOf();
  const LongType known = productOfPositive(dims);
  require(sharesZero || length % known == 0, "shape {} has {} elements and cannot become {}",
          x.dims(), length, dims);
  *missing = length / known;
}

ShapeList* reshapedTo(Context& block, const Shape& shape) {
  const NDArray& x = block.input(0);
  require(shape.length() == x.lengthOf(), "shape {} has {} elements and cannot become {}", x.dims(),
          x.lengthOf(), shape.dims());
  return block.outputShapes(shape);
}

Dims reshapeDims(const Context& block) {
  DimSpan listed = block.intArgs();
  shapes::takeOrder(listed);
  require(block.width() == 1 || listed.empty() || block.numI() > listed.size(),
          "beside a shape input, the order must be -99 (c) or -102 (f), got {}", listed.first(1));

  Dims dims = shapes::listOr(block.optionalInput(1), listed);
  inferMissingSize(block.input(0), dims);
  return dims;
}

Dims viewDims(const Context& block) {
  const NDArray& x = block.input(0);
  Dims dims = kernels::readDims(block.input(1));
  for (int axis = 0; axis < dims.size() && !block.boolArg(0, false); ++axis) {
    if (dims[axis] != 0) continue;

    require(axis < x.rankOf(), "the shape {} keeps axis {}, which shape {} does not have", dims,
            axis, x.dims());
    dims[axis] = x.dims()[axis];
  }
  inferMissingSize(x, dims);
  return dims;
}

}  // namespace

CUSTOM_OP_IMPL(reshape, 1, 1, false, 0, -2) {
  block.output(0).assign(block.input(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(reshape) {
  DimSpan listed = block.intArgs();
  const char order = shapes::takeOrder(listed);
  return reshapedTo(block, Shape(block.input(0).dataType(), reshapeDims(block), order));
}

DECLARE_TYPES(reshape) {
  shapes::allowReshapeTypes(getOpDescriptor())->setAllowedInputTypes(1, {ALL_INTS});
}

DESCRIBE_OP(reshape) {
  op.summary("x under another shape, as numpy.reshape.");
  op.input("x").optionalInput("shape_input").indices().output("y").shaped("given by shape");
  op.intArgs("shape").about("one size may be -1. A leading -102 asks for column-major order");
  op.gradient("reshape_bp").onnx("Reshape").tensorflow("Reshape");
  op.viewOf([](const Context& block, int output) {
    DimSpan listed = block.intArgs();
    const bool isRowMajor = shapes::takeOrder(listed) == 'c';
    return isRowMajor ? shapes::reshapedView<reshapeDims>(block, output) : std::nullopt;
  });
}

CUSTOM_OP_IMPL(view, 2, 1, false, 0, 0) {
  block.output(0).assign(block.input(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(view) {
  return reshapedTo(block, Shape(block.input(0).dataType(), viewDims(block)));
}

DECLARE_TYPES(view) {
  shapes::allowReshapeTypes(getOpDescriptor())->setAllowedInputTypes(1, {ALL_INTS});
}

DESCRIBE_OP(view) {
  op.summary("x under a shape in which 0 keeps the size of that axis, and one size may be -1.");
  op.input("x").input("shape").indices().output("y").shaped("given by shape");
  op.boolArg("allow_zero", false).about("a 0 is a size like any other");
  op.viewOf(shapes::reshapedView<viewDims>).gradient("reshape_bp").onnx("Reshape");
}

CUSTOM_OP_IMPL(reshapeas, 2, 1, false, 0, 0) {
  block.output(0).assign(block.input(0));
  return Status::OK;
}

DECLARE_SYN(reshape_as, reshapeas);

DECLARE_SHAPE_FN(reshapeas) {
  return reshapedTo(block, block.input(1).shape());
}

DECLARE_TYPES(reshapeas) {
  getOpDescriptor()->setAllowedOutputTypes(INHERIT);
}

DESCRIBE_OP(reshapeas) {
  op.summary("The elements of x in the shape, order and dtype of another array.");
  op.input("x").input("like").shapeOnly().output("y").shaped("like like").gradient("reshape_bp");
}

CUSTOM_OP_IMPL(set_shape, 2, 1, true, 0, 0) {
  block.output(0).assign(block.input(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(set_shape) {
  return reshapedTo(block, shapes::shapeLike(block.input(0), kernels::readDims(block.input(1))));
}

DECLARE_TYPES(set_shape) {
  shapes::allowReshapeTypes(getOpDescriptor())->setAllowedInputTypes(1, {ALL_INTS});
}

DESCRIBE_OP(set_shape) {
  op.summary("x under another shape, in its own memory order.").gradient("reshape_bp");
  op.input("x").input("shape").indices().output("y").shaped("given by shape");
}

CUSTOM_OP_IMPL(order, 1, 1, false, 0, 1) {
  kernels::copy(block.input(0), block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(order) {
  const Shape& x = inputShape->shape(0);
  const char layout = block.intArg(0) == 1 ? 'f' : 'c';
  return block.outputShapes(x.isShapeless() ? x : Shape(x.dataType(), x.dims(), layout));
}

DECLARE_TYPES(order) {
  shapes::allowCopyTypes(getOpDescriptor());
}

DESCRIBE_OP(order) {
  op.summary("A copy of x in a memory order.").input("x").output("y").shaped("like x");
  op.intArg("f_order").about("1 for column-major, else row-major").gradient("reshape_bp");
}

CUSTOM_OP_IMPL(reshape_bp, 2, 1, false, 0, -2) {
  block.output(0).assign(block.input(1));
  return Status::OK;
}

DECLARE_SHAPE_FN(reshape_bp) {
  const Shape& x = inputShape->shape(0);
  const Shape& grad = inputShape->shape(1);
  require(grad.length() == x.length(), "grad must have the {} elements of x, got shape {}",
          x.length(), grad.dims());
  return block.outputShapes(x);
}

DECLARE_TYPES(reshape_bp) {
  shapes::allowGradientTypes(getOpDescriptor());
}

DESCRIBE_OP(reshape_bp) {
  op.summary("The gradient of any op that only changes the shape: grad in the shape of x.");
  op.input("x").shapeOnly().input("grad").output("grad_x").intArgs("ignored");
  op.boolArg("allow_zero", false).about("has no effect");
}

}  // namespace sd::ops
