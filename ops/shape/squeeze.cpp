// Reshaping by adding, removing or merging axes.
#include <algorithm>

#include "ops/shape/arguments.h"
#include "ops/shape/outputs.h"

namespace sd::ops {

CUSTOM_OP_IMPL(expand_dims, 1, 1, false, 0, -2) {
  block.output(0).assign(block.input(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(expand_dims) {
  const NDArray& x = block.input(0);
  Dims dims = x.dims();

  // For a scalar or [1], any axis gives the same.
  if (x.rankOf() == 0 || dims == DimSpan{1}) {
    dims.push_back(x.lengthOf());
  } else {
    require(block.numI() > 0 || block.width() > 1, "axis is needed, as an argument or as input 1");
    const LongType axis =
        block.numI() > 0 ? block.intArg(0) : shapes::readScalar<LongType>("axis", block.input(1));
    dims.insert(normalizeAxis(axis, x.rankOf() + 1), 1);
  }
  return block.outputShapes(shapes::shapeLike(x, dims));
}

DECLARE_TYPES(expand_dims) {
  shapes::allowReshapeTypes(getOpDescriptor());
}

DESCRIBE_OP(expand_dims) {
  op.summary("x with a new axis of size 1.").gradient("reshape_bp").tensorflow("ExpandDims");
  op.input("x").optionalInput("axis_input").indices().optionalIntArg("axis");
  op.output("y").shaped("x with 1 inserted at axis");
}

CUSTOM_OP_IMPL(squeeze, 1, 1, false, 0, -2) {
  block.output(0).assign(block.input(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(squeeze) {
  const NDArray& x = block.input(0);
  const int rank = x.rankOf();
  const Dims axes =
      shapes::listOr(block.numI() > 0 ? nullptr : block.optionalInput(1), block.intArgs());
  const auto isChosen = [&](int axis) {
    const auto namesIt = [&](LongType listed) { return listed == axis || listed == axis - rank; };
    return axes.empty() || rank == 1 || std::ranges::any_of(axes, namesIt);
  };

  Dims dims;
  for (int axis = 0; axis < rank; ++axis) {
    if (x.dims()[axis] != 1 || !isChosen(axis)) dims.push_back(x.dims()[axis]);
  }
  return block.outputShapes(shapes::shapeLike(x, dims));
}

DECLARE_TYPES(squeeze) {
  shapes::allowReshapeTypes(getOpDescriptor());
}

DESCRIBE_OP(squeeze) {
  op.summary("x without its axes of size 1: all of them, or those that are listed.");
  op.input("x").optionalInput("axes_input").indices().output("y").shaped("x without those axes");
  op.intArgs("axes").gradient("reshape_bp").onnx("Squeeze").tensorflow("Squeeze");
}

CUSTOM_OP_IMPL(flatten_2d, 1, 1, false, 0, -2) {
  block.output(0).assign(block.input(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(flatten_2d) {
  const Shape& x = inputShape->shape(0);
  const int axis =
      block.intArg(0) == x.rank() ? x.rank() : normalizeAxis(block.intArg(0), x.rank());
  const LongType rows = productOf(x.dims().first(axis));
  const LongType columns = x.isShapeless() ? 0 : productOf(x.dims().from(axis));
  return block.outputShapes(Shape(x.dataType(), {rows, columns}, x.order()));
}

DECLARE_TYPES(flatten_2d) {
  shapes::allowReshapeTypes(getOpDescriptor());
}

DESCRIBE_OP(flatten_2d) {
  op.summary("x as a matrix: the axes before axis become its rows, and the others its columns.");
  op.input("x").output("y").shaped("[rows, columns]").intArg("axis");
  op.gradient("reshape_bp").onnx("Flatten");
}

}  // namespace sd::ops
