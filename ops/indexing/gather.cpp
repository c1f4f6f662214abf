#include "kernels/indexing/gather.h"

#include "ops/common/dtype_rules.h"
#include "ops/indexing/indexed_slices.h"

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

void describeGatherArguments(OpDescription& op) {
  op.optionalInput("indices").indices().optionalInput("axis_input").indices().intArg("axis", 0);
  op.intArgs("listed_indices").about("the indices, if they are not an input");
  indexing::describeIndexCheck(op);
}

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
  allowNumberTypes(getOpDescriptor());
}

DESCRIBE_OP(gather) {
  op.summary("The slices of x at some indices of one axis, as numpy.take.");
  describeGatherArguments(op.input("x").output("y").shaped("x with indices in place of axis"));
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
  indexing::requireGradientShape("grad", block.input(1), GatherArguments(block, 2).resultFor(x));
  return block.outputShapes(x.shape());
}

DECLARE_TYPES(gather_bp) {
  allowNumberTypes(getOpDescriptor());
  getOpDescriptor()->setAllowedInputTypes(0, {ALL_FLOATS});
}

DESCRIBE_OP(gather_bp) {
  op.summary("The gradient of gather.");
  describeGatherArguments(op.input("x").input("grad").output("grad_x"));
}

}  // namespace sd::ops
