// Taking an array apart into sub-arrays of a lower rank.
#include "kernels/moving/dense.h"
#include "ops/shape/gradients.h"
#include "ops/shape/outputs.h"

namespace sd::ops {
namespace {

int unstackAxis(const Context& block) {
  return normalizeAxis(block.intArg(0), block.input(0).rankOf());
}

ShapeList* unstackedShapes(Context& block) {
  const NDArray& x = block.input(0);
  const int axis = unstackAxis(block);
  Dims dims = x.dims();
  dims.erase(axis);
  return shapes::repeatedShapes(block, shapes::shapeLike(x, dims), x.sizeAt(axis));
}

std::optional<NDArray> unstackedView(const Context& block, int output) {
  return views::pick(block.input(0), unstackAxis(block), output);
}

struct TearArguments {
  explicit TearArguments(const Context& block) {
    const DimSpan dims = block.input(0).dims();
    for (const LongType axis : block.intArgs()) {
      require(axis >= 0, "an axis cannot be negative, got {}", axis);
    }
    kept = AxisSet::of(block.intArgs(), dims.size());

    const AxisSet others = kept.complement(dims.size());
    stacked = reducedDims(dims, others, false);
    stacked.insert(0, lengthAlong(dims, others));
  }

  ShapeList* pieceShapes(Context& block) const {
    const Shape piece = shapes::shapeLike(block.input(0), DimSpan(stacked).from(1));
    return shapes::repeatedShapes(block, piece, stacked[0]);
  }

  AxisSet kept;

  /// The number of pieces, and then the dimensions of one.
  Dims stacked;
};

}  // namespace

CUSTOM_OP_IMPL(unstack, 1, -1, false, 0, 1) {
  const NDArray& x = block.input(0);
  const int axis = unstackAxis(block);
  kernels::split(x, axis, shapes::firstOutputs(block, x.sizeAt(axis)));
  return Status::OK;
}

DECLARE_SYN(unpack, unstack);

DECLARE_SHAPE_FN(unstack) {
  return unstackedShapes(block);
}

DECLARE_TYPES(unstack) {
  shapes::allowSplitTypes(getOpDescriptor());
}

DESCRIBE_OP(unstack) {
  op.summary("The sub-arrays of x at each index of an axis, without that axis.");
  op.input("x").outputs("y").shaped("x without axis").intArg("axis");
  op.viewOf(unstackedView).gradient("unstack_bp").tensorflow("Unpack");
}

CUSTOM_OP_IMPL(unstack_bp, -1, 1, false, 0, 1) {
  kernels::join(block.inputs().subspan(1), block.output(0), unstackAxis(block));
  return Status::OK;
}

DECLARE_SHAPE_FN(unstack_bp) {
  shapes::requireGradients(*unstackedShapes(block), block, 1);
  return shapes::shapesOfInputs(block);
}

DECLARE_TYPES(unstack_bp) {
  shapes::allowGradientTypes(getOpDescriptor());
}

DESCRIBE_OP(unstack_bp) {
  op.summary("The gradient of unstack: the pieces' gradients stacked.");
  op.input("x").inputs("grad_y").output("grad_x").intArg("axis");
}

CUSTOM_OP_IMPL(tear, 1, -1, false, 0, -1) {
  const auto [kept, stacked] = TearArguments(block);
  kernels::split(views::reshape(views::moveToBack(block.input(0), kept), stacked), 0,
                 shapes::firstOutputs(block, stacked[0]));
  return Status::OK;
}

DECLARE_SHAPE_FN(tear) {
  return TearArguments(block).pieceShapes(block);
}

DECLARE_TYPES(tear) {
  shapes::allowSplitTypes(getOpDescriptor());
}

DESCRIBE_OP(tear) {
  op.summary("The sub-arrays of x that span the given axes, one for each index of the other axes.");
  op.input("x").outputs("y").shaped("the sizes of the axes").intArgs("axes").gradient("tear_bp");
}

CUSTOM_OP_IMPL(tear_bp, -1, 1, false, 0, -1) {
  const auto [kept, stacked] = TearArguments(block);
  const NDArray& gradX = block.output(0);
  const kernels::DenseOutput dense(views::moveToBack(gradX, kept), gradX.dataType());
  kernels::join(block.inputs().subspan(1), views::reshape(dense.array(), stacked), 0);
  dense.commit();
  return Status::OK;
}

DECLARE_SHAPE_FN(tear_bp) {
  shapes::requireGradients(*TearArguments(block).pieceShapes(block), block, 1);
  return shapes::shapesOfInputs(block);
}

DECLARE_TYPES(tear_bp) {
  shapes::allowGradientTypes(getOpDescriptor());
}

DESCRIBE_OP(tear_bp) {
  op.summary("The gradient of tear: the pieces' gradients put back together.");
  op.input("x").inputs("grad_y").output("grad_x").intArgs("axes");
}

}  // namespace sd::ops
