#include "ops/common/checks.h"
#include "ops/shape/arguments.h"
#include "ops/shape/gradients.h"
#include "ops/shape/outputs.h"

namespace sd::ops {
namespace {

/// A scalar counts as [1], and the rank-0 empty array as [0].
Dims dimsToJoin(const NDArray& x) {
  return x.rankOf() > 0 ? Dims(x.dims()) : Dims{x.lengthOf()};
}

struct ConcatArguments {
  /// The first `count` inputs are joined. Without `axisInput`, the axis is an argument.
  ConcatArguments(const Context& block, int count, const NDArray* axisInput) {
    require(count > 0, "there is no array to join");
    require(axisInput != nullptr || block.numI() > 0, "axis is needed");
    pieces = block.inputs().first(count);

    const NDArray& first = block.input(0);
    dims = dimsToJoin(first);
    axis = normalizeAxis(
        axisInput != nullptr ? shapes::readScalar<LongType>("axis", *axisInput) : block.intArg(0),
        dims.size());

    for (int k = 1; k < count; ++k) {
      const NDArray& x = block.input(k);
      require(shapes::appendAlong(axis, dimsToJoin(x), dims),
              "input {} has shape {}, which differs from {} off axis {}", k, x.dims(), first.dims(),
              axis);
    }
  }

  kernels::Pieces pieces;
  Dims dims;
  int axis;
};

ConcatArguments concatArguments(const Context& block) {
  const int last = block.width() - 1;
  if (block.boolArg(0, false)) return {block, last, &block.input(last)};
  return {block, block.width(), nullptr};
}

struct ConcatGradientArguments {
  ConcatArguments forward;
  const NDArray& grad;
};

ConcatGradientArguments concatGradientArguments(const Context& block) {
  const int last = block.width() - 1;
  if (!block.boolArg(0, false)) return {{block, last, nullptr}, block.input(last)};

  // libnd4j puts the axis after grad; a caller that appends grad to the forward inputs, before it.
  require(last > 0, "the inputs must end with grad and the axis");
  const NDArray& ultimate = block.input(last);
  const NDArray& penultimate = block.input(last - 1);
  const bool gradIsLast = ultimate.lengthOf() != 1 ||
                          (isFloat(ultimate.dataType()) && isInteger(penultimate.dataType()));
  return {{block, last - 1, gradIsLast ? &penultimate : &ultimate},
          gradIsLast ? ultimate : penultimate};
}

}  // namespace

CUSTOM_OP_IMPL(concat, -1, 1, false, 0, 0) {
  const ConcatArguments arguments = concatArguments(block);
  kernels::join(arguments.pieces, block.output(0), arguments.axis);
  return Status::OK;
}

DECLARE_SYN(ParallelConcat, concat);
DECLARE_SYN(concat_v2, concat);
DECLARE_SYN(concatv2, concat);

DECLARE_SHAPE_FN(concat) {
  const ConcatArguments arguments = concatArguments(block);
  const NDArray& first = block.input(0);
  for (const NDArray* x : arguments.pieces) {
    if (!x->isEmpty()) requireOneType(first, *x);
  }
  return block.outputShapes(shapes::shapeLike(first, arguments.dims));
}

DECLARE_TYPES(concat) {
  shapes::allowCopyTypes(getOpDescriptor());
}

DESCRIBE_OP(concat) {
  op.summary("The inputs joined along an axis, as numpy.concatenate. A scalar counts as a vector.");
  op.inputs("x").operand().output("y").shaped("like x, with the sizes of axis added up");
  op.optionalIntArg("axis").boolArg("axis_is_last_input", false);
  op.promotes(OpFacts::Promotion::Always).operandsWhere([](const Context& block, int input) {
    const bool axisIsLastInput = block.boolArg(0, false);
    return !axisIsLastInput || input < block.width() - 1;
  });
  op.gradient("concat_bp").onnx("Concat").tensorflow("Concat").tensorflow("ConcatV2");
}

CUSTOM_OP_IMPL(concat_bp, -1, -1, false, 0, 0) {
  const auto [forward, grad] = concatGradientArguments(block);
  kernels::split(shapes::gradientOf(forward.dims, grad), forward.axis,
                 shapes::firstOutputs(block, std::ssize(forward.pieces)));
  return Status::OK;
}

DECLARE_SHAPE_FN(concat_bp) {
  const auto [forward, grad] = concatGradientArguments(block);
  return shapes::gradientShapes(block, forward.dims, grad, static_cast<int>(forward.pieces.size()));
}

DECLARE_TYPES(concat_bp) {
  shapes::allowGradientTypes(getOpDescriptor());
}

DESCRIBE_OP(concat_bp) {
  op.summary("The gradient of concat: grad cut into the shapes of the inputs.");
  op.inputs("x").input("grad").optionalInput("axis_input").indices().outputs("grad_x");
  op.optionalIntArg("axis").boolArg("axis_is_last_input", false);
}

}  // namespace sd::ops
