#include "kernels/indexing/gather.h"

#include "ops/indexing/indexing.h"

namespace sd::ops {
namespace {

struct GatherArguments {
  /// The indices and then the axis may be the inputs from `position` on.
  GatherArguments(const Context& block, int position) {
    const NDArray& x = block.input(0);
    const NDArray* axisInput = block.optionalInput(position + 1);
    axis = normalizeAxis(axisInput ? axisInput->e<LongType>(0) : block.intArg(0, 0), x.rankOf());

    const DimSpan listed = block.intArgs().from(1);
    if (block.width() > position) {
      indices = block.input(position).view();
    } else {
      require(!listed.empty(), "indices are needed, as input {} or as arguments", position);
      const Shape shape =
          listed.size() == 1 ? Shape::scalar(INT64) : Shape::vector(INT64, listed.size());
      indices = NDArray(const_cast<LongType*>(listed.data()), shape);
    }
  }

  Shape resultFor(const NDArray& x) const {
    return indexing::slicesShape(x.shape(), {axis}, indices.shape());
  }

  int axis;
  NDArray indices;
};

}  // namespace

CUSTOM_OP_IMPL(gather, 1, 1, false, 0, -2) {
  const NDArray& x = block.input(0);
  const auto [axis, indices] = GatherArguments(block, 1);
  kernels::gather(x, {axis}, kernels::BorrowedIndices(indices, x.dims(), axis), block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(gather) {
  return block.outputShapes(GatherArguments(block, 1).resultFor(block.input(0)));
}

DECLARE_TYPES(gather) {
  getOpDescriptor()->setAllowedInputTypes({ALL_NUMBERS})->setSameMode(true);
}

DESCRIBE_OP(gather) {
  op.summary("The slices of x at some indices of one axis, as numpy.take.");
  op.input("x").optionalInput("indices").optionalInput("axis_input").output("y");
  op.intArg("axis", 0).intArgs("listed_indices").boolArg("check_indices", false);
  op.gradient("gather_bp").onnx("Gather").tensorflow("Gather").tensorflow("GatherV2");
}

CUSTOM_OP_IMPL(gather_bp, 2, 1, false, 0, -2) {
  const auto [axis, indices] = GatherArguments(block, 2);
  indexing::sumAtIndices(block.input(1), {axis},
                         kernels::BorrowedIndices(indices, block.input(0).dims(), axis),
                         block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(gather_bp) {
  const NDArray& x = block.input(0);
  indexing::requireShapeOf("grad", block.input(1), GatherArguments(block, 2).resultFor(x));
  return block.outputShapes(x.shape());
}

DECLARE_TYPES(gather_bp) {
  getOpDescriptor()
      ->setAllowedInputTypes({ALL_NUMBERS})
      ->setAllowedInputTypes(0, {ALL_FLOATS})
      ->setSameMode(true);
}

DESCRIBE_OP(gather_bp) {
  op.summary("The gradient of gather.");
  op.input("x").input("grad").optionalInput("indices").optionalInput("axis_input").output("grad_x");
  op.intArg("axis", 0).intArgs("listed_indices").boolArg("check_indices", false);
}

}  // namespace sd::ops
