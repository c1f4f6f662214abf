#include <algorithm>

#include "ops/common/checks.h"
#include "ops/common/string_numbers.h"
#include "ops/shape/arguments.h"
#include "ops/shape/gradients.h"
#include "ops/shape/outputs.h"

namespace sd::ops {
namespace {

struct Concatenation {
  /// Of the first `count` inputs.
  Concatenation(const Context& block, int count) : pieces(block.inputs().first(count)) {
    require(count > 0, "there is no array to join");
    const auto filled = std::ranges::find_if_not(pieces, &NDArray::isEmpty);
    const NDArray& model =
        filled != pieces.end() ? **filled : *std::ranges::max(pieces, {}, &NDArray::rankOf);
    dims = model.dims();
    axis = normalizeAxis(block.intArg(0, 0), dims.size());
    dims[axis] = 0;

    for (int k = 0; k < count; ++k) {
      const NDArray& x = block.input(k);
      requireOneType(model, x);

      // Exporters write an empty cache as [0], or with a batch of 1.
      const Dims own = x.dims();
      if (own == DimSpan{0} || (own.size() == dims.size() && own[axis] == 0)) continue;

      require(shapes::appendAlong(axis, own, dims),
              "input {} has shape {}, which differs from {} off axis {}", k, x.dims(), model.dims(),
              axis);
    }
  }

  kernels::Pieces pieces;
  Dims dims;
  int axis;
};

}  // namespace

CUSTOM_OP_IMPL(concatenate, -1, 1, false, 0, 0) {
  return moveElements(block, [](Context& call) {
    const NDArray& y = call.output(0);
    kernels::join(call.inputs(), y, normalizeAxis(call.intArg(0, 0), y.rankOf()));
  });
}

DECLARE_SHAPE_FN(concatenate) {
  const Concatenation joined(block, block.width());
  return block.outputShapes(Shape(block.input(0).dataType(), joined.dims));
}

DECLARE_TYPES(concatenate) {
  shapes::allowCopyTypes(getOpDescriptor())
      ->setAllowedInputTypes({ALL_NUMBERS_AND_BOOL, ALL_STRINGS});
}

DESCRIBE_OP(concatenate) {
  op.summary(
      "The inputs joined along an axis, as numpy.concatenate. One of shape [0], or of size 0 along "
      "the axis, need not fit the others.");
  op.inputs("x").operand().output("y").shaped("like x, with the sizes of axis added up");
  op.intArg("axis", 0).promotes(OpFacts::Promotion::Always);
  op.gradient("concatenate_bp").onnx("Concat");
  op.keepsLayout();
}

CUSTOM_OP_IMPL(concatenate_bp, -1, -1, false, 0, 0) {
  const int count = block.width() - 1;
  const Concatenation joined(block, count);
  kernels::split(shapes::gradientOf(joined.dims, block.input(count)), joined.axis,
                 shapes::firstOutputs(block, count));
  return Status::OK;
}

DECLARE_SHAPE_FN(concatenate_bp) {
  const int count = block.width() - 1;
  return shapes::gradientShapes(block, Concatenation(block, count).dims, block.input(count), count);
}

DECLARE_TYPES(concatenate_bp) {
  shapes::allowGradientTypes(getOpDescriptor());
}

DESCRIBE_OP(concatenate_bp) {
  op.summary("The gradient of concatenate: grad cut into the shapes of the inputs.");
  op.inputs("x").input("grad").outputs("grad_x").intArg("axis", 0);
}

}  // namespace sd::ops
