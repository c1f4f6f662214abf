#include "ops/shape/arguments.h"
#include "ops/shape/gradients.h"
#include "ops/shape/outputs.h"

namespace sd::ops {
namespace {

/// The block of `array` that inputs 1 and 2 describe, or else the arguments.
NDArray blockOf(const NDArray& array, const Context& block, bool hasListInputs) {
  const int rank = array.rankOf();
  const DimSpan listed = block.intArgs();
  const Dims begin = shapes::listOr(hasListInputs ? &block.input(1) : nullptr, listed.first(rank));
  const Dims size =
      shapes::listOr(hasListInputs ? &block.input(2) : nullptr, listed.from(rank).first(rank));
  require(begin.size() == rank && size.size() == rank,
          "begin and size must each hold a value for each axis of shape {}, got {} and {}",
          array.dims(), begin, size);

  NDArray part = array.view();
  for (int axis = 0; axis < rank; ++axis) {
    const LongType extent = array.dims()[axis];
    require(begin[axis] >= 0 && begin[axis] <= extent && size[axis] >= -1 &&
                size[axis] <= extent - begin[axis],
            "begin {} and size {} do not fit shape {}", begin, size, array.dims());
    part =
        views::slice(part, axis, begin[axis], size[axis] < 0 ? extent - begin[axis] : size[axis]);
  }
  return part;
}

std::optional<NDArray> blockView(const Context& block, int /*output*/) {
  return blockOf(block.input(0), block, block.width() > 1);
}

}  // namespace

CUSTOM_OP_IMPL(slice, 1, 1, false, 0, -2) {
  kernels::copy(blockOf(block.input(0), block, block.width() > 1), block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(slice) {
  const NDArray part = blockOf(block.input(0), block, block.width() > 1);
  if (part.shape().isShapeless()) return block.outputShapes(Shape::shapeless(part.dataType()));
  return block.outputShapes(Shape(part.dataType(), part.dims()));
}

DECLARE_TYPES(slice) {
  shapes::allowCopyTypes(getOpDescriptor());
}

DESCRIBE_OP(slice) {
  op.summary(
      "The block of x from begin on, of a size in which -1 means all the rest. The two lists are "
      "inputs, or follow each other as arguments.");
  op.input("x").optionalInput("begin").indices().optionalInput("size").indices();
  op.output("y").shaped("given by size").intArgs("begin_then_size");
  op.viewOf(blockView).gradient("slice_bp").tensorflow("Slice");
}

CUSTOM_OP_IMPL(slice_bp, 2, 1, false, 0, -2) {
  const NDArray& gradX = block.output(0);
  shapes::placeAmongZeros(block.input(block.width() - 1), blockOf(gradX, block, block.width() > 3),
                          gradX);
  return Status::OK;
}

DECLARE_SHAPE_FN(slice_bp) {
  require(block.width() == 2 || block.width() == 4,
          "the inputs must be (x, grad) or (x, begin, size, grad), got {}", block.width());
  const NDArray part = blockOf(block.input(0), block, block.width() > 3);
  return shapes::gradientShapes(block, part.dims(), block.input(block.width() - 1));
}

DECLARE_TYPES(slice_bp) {
  shapes::allowGradientTypes(getOpDescriptor());
}

DESCRIBE_OP(slice_bp) {
  op.summary("The gradient of slice: grad in its block, and zeros around it.");
  op.input("x").optionalInput("begin").indices().optionalInput("size").indices().input("grad");
  op.output("grad_x").intArgs("begin_then_size");
}

}  // namespace sd::ops
