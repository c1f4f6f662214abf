// Reshaping by adding, removing or merging axes.
#include <algorithm>

#include "ops/shape/arguments.h"
#include "ops/shape/reshaping.h"

namespace sd::ops {
namespace {

Dims expandedDims(const Context& block) {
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
  return dims;
}

Dims squeezedDims(const Context& block) {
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
  return dims;
}

Dims unsqueezedDims(const Context& block) {
  const NDArray& x = block.input(0);
  require(!x.shape().isShapeless(), "the rank-0 empty array cannot get a new axis");
  const Dims axes = kernels::readDims(block.input(1));
  const int rank = x.rankOf() + axes.size();
  require(rank <= kMaxRank, "an array can have at most {} axes", kMaxRank);
  const AxisSet added = AxisSet::of(axes, rank);
  require(added.size() == axes.size(), "the axes {} repeat one", axes);

  Dims dims = x.dims();
  for (int axis = 0; axis < rank; ++axis) {
    if (added.contains(axis)) dims.insert(axis, 1);
  }
  return dims;
}

Dims dimsWithoutAxes(const Context& block) {
  const DimSpan own = block.input(0).dims();
  const bool isListed = block.width() > 1;
  const AxisSet listed = AxisSet::of(shapes::listOr(block.optionalInput(1), {}), own.size());

  Dims dims;
  for (int axis = 0; axis < own.size(); ++axis) {
    const bool isDropped = isListed ? listed.contains(axis) : own[axis] == 1;
    require(!isDropped || own[axis] == 1, "axis {} of shape {} must have size 1", axis, own);
    if (!isDropped) dims.push_back(own[axis]);
  }
  return dims;
}

Dims matrixDims(const Context& block) {
  const Shape& x = block.input(0).shape();
  const int axis =
      block.intArg(0) == x.rank() ? x.rank() : normalizeAxis(block.intArg(0), x.rank());
  return {productOf(x.dims().first(axis)), x.isShapeless() ? 0 : productOf(x.dims().from(axis))};
}

}  // namespace

CUSTOM_OP_IMPL(expand_dims, 1, 1, false, 0, -2) {
  block.output(0).assign(block.input(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(expand_dims) {
  return block.outputShapes(shapes::shapeLike(block.input(0), expandedDims(block)));
}

DECLARE_TYPES(expand_dims) {
  shapes::allowReshapeTypes(getOpDescriptor());
}

DESCRIBE_OP(expand_dims) {
  op.summary("x with a new axis of size 1.").gradient("reshape_bp").tensorflow("ExpandDims");
  op.input("x").optionalInput("axis_input").indices().optionalIntArg("axis");
  op.output("y").shaped("x with 1 inserted at axis").viewOf(shapes::reshapedView<expandedDims>);
}

CUSTOM_OP_IMPL(unsqueeze, 2, 1, false, 0, 0) {
  block.output(0).assign(block.input(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(unsqueeze) {
  return block.outputShapes(shapes::shapeLike(block.input(0), unsqueezedDims(block)));
}

DECLARE_TYPES(unsqueeze) {
  shapes::allowReshapeTypes(getOpDescriptor())->setAllowedInputTypes(1, {ALL_INTS});
}

DESCRIBE_OP(unsqueeze) {
  op.summary("x with new axes of size 1, as numpy.expand_dims.");
  op.input("x").input("axes").indices().about("their positions in the result");
  op.output("y").shaped("x with 1 inserted at the axes");
  op.viewOf(shapes::reshapedView<unsqueezedDims>).gradient("reshape_bp").onnx("Unsqueeze");
}

CUSTOM_OP_IMPL(squeeze, 1, 1, false, 0, -2) {
  block.output(0).assign(block.input(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(squeeze) {
  return block.outputShapes(shapes::shapeLike(block.input(0), squeezedDims(block)));
}

DECLARE_TYPES(squeeze) {
  shapes::allowReshapeTypes(getOpDescriptor());
}

DESCRIBE_OP(squeeze) {
  op.summary("x without its axes of size 1: all of them, or those that are listed.");
  op.input("x").optionalInput("axes_input").indices().output("y").shaped("x without those axes");
  op.intArgs("axes").gradient("reshape_bp").onnx("Squeeze").tensorflow("Squeeze");
  op.viewOf(shapes::reshapedView<squeezedDims>);
}

CUSTOM_OP_IMPL(drop_axes, 1, 1, false, 0, 0) {
  block.output(0).assign(block.input(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(drop_axes) {
  return block.outputShapes(shapes::shapeLike(block.input(0), dimsWithoutAxes(block)));
}

DECLARE_TYPES(drop_axes) {
  shapes::allowReshapeTypes(getOpDescriptor())->setAllowedInputTypes(1, {ALL_INTS});
}

DESCRIBE_OP(drop_axes) {
  op.summary("x without some axes, which must have size 1, as numpy.squeeze.");
  op.input("x").optionalInput("axes").indices().about("by default all of size 1");
  op.output("y").shaped("x without those axes");
  op.viewOf(shapes::reshapedView<dimsWithoutAxes>).gradient("reshape_bp").onnx("Squeeze");
}

CUSTOM_OP_IMPL(flatten_2d, 1, 1, false, 0, -2) {
  block.output(0).assign(block.input(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(flatten_2d) {
  const Shape& x = inputShape->shape(0);
  return block.outputShapes(Shape(x.dataType(), matrixDims(block), x.order()));
}

DECLARE_TYPES(flatten_2d) {
  shapes::allowReshapeTypes(getOpDescriptor());
}

DESCRIBE_OP(flatten_2d) {
  op.summary("x as a matrix: the axes before axis become its rows, and the others its columns.");
  op.input("x").output("y").shaped("[rows, columns]").intArg("axis");
  op.viewOf(shapes::reshapedView<matrixDims>).gradient("reshape_bp").onnx("Flatten");
}

}  // namespace sd::ops
