#include "ops/common/checks.h"
#include "ops/shape/gradients.h"
#include "ops/shape/outputs.h"
#include "ops/shape/padding.h"

namespace sd::ops {
namespace {

using shapes::PadMode;

struct PadArguments {
  PadArguments(DimSpan own, const NDArray& amounts, PadMode padMode)
      : padding(own.size(), amounts), mode(padMode), dims(padding.added(own)) {
    if (mode != PadMode::Constant) padding.requireMirrorable(own, mode);
  }

  void mirror(const NDArray& x, const NDArray& y) const {
    kernels::copy(x, padding.interior(y));
    padding.repeatIntoMargins(y, mode);
  }

  void unmirror(const NDArray& grad, const NDArray& gradX) const {
    const NDArray sums = shapes::gradientOf(dims, grad).cast(computeType(gradX.dataType()));
    padding.foldMargins(sums, mode);
    gradX.assign(padding.interior(sums));
  }

  shapes::Padding padding;
  PadMode mode;
  Dims dims;
};

void requirePairPerAxis(const NDArray& x, const NDArray& amounts) {
  if (x.rankOf() > 0 || !amounts.isEmpty()) requireDims("paddings", amounts, {x.rankOf(), 2});
}

PadArguments padArguments(const Context& block) {
  const LongType mode = block.intArg(0);
  require(mode >= 0 && mode <= 2, "mode must be 0 (constant), 1 (reflect) or 2 (symmetric), got {}",
          mode);
  requirePairPerAxis(block.input(0), block.input(1));
  return {block.input(0).dims(), block.input(1), static_cast<PadMode>(mode)};
}

PadArguments mirrorPadArguments(const Context& block) {
  const NDArray& x = block.input(0);
  const NDArray& amounts = block.input(1);
  if (x.rankOf() > 1 || amounts.lengthOf() != 2) requirePairPerAxis(x, amounts);

  const PadMode mode = block.intArg(0) == 0 ? PadMode::Reflect : PadMode::Symmetric;
  return {x.rankOf() > 0 ? Dims(x.dims()) : Dims{x.lengthOf()}, amounts, mode};
}

/// The first element of input 2, or else the argument, as a scalar of the dtype of x.
NDArray padValue(const Context& block) {
  const DataType type = block.input(0).dataType();
  if (block.width() < 3) return NDArray::scalar(block.floatArg(0, 0), type);

  const NDArray& value = block.input(2);
  requireTypeLike("value", value, "x", block.input(0));
  require(!value.isEmpty(), "value cannot be empty");
  return value.view(Shape::scalar(type));
}

OpDescription& describePadding(OpDescription& op, const char* modes) {
  op.input("x").input("paddings").indices().about("(before, after) for each axis");
  return op.intArg("mode").about(modes);
}

constexpr const char* kPadModes =
    "the margins hold value (0), or mirror x without its edge (1) or with it (2)";
constexpr const char* kMirrorPadModes = "the margins mirror x without its edge (0) or with it (1)";

}  // namespace

CUSTOM_OP_IMPL(pad, 2, 1, false, 0, 1) {
  const PadArguments arguments = padArguments(block);
  const NDArray& y = block.output(0);
  if (arguments.mode == PadMode::Constant) {
    arguments.padding.fillMargins(y, padValue(block));
    kernels::copy(block.input(0), arguments.padding.interior(y));
  } else {
    arguments.mirror(block.input(0), y);
  }
  return Status::OK;
}

DECLARE_SHAPE_FN(pad) {
  return block.outputShapes(shapes::shapeLike(block.input(0), padArguments(block).dims));
}

DECLARE_TYPES(pad) {
  shapes::allowCopyTypes(getOpDescriptor())->setAllowedInputTypes(1, {ALL_INTS});
}

DESCRIBE_OP(pad) {
  op.summary("x with margins.").gradient("pad_bp").tensorflow("Pad").tensorflow("PadV2");
  describePadding(op, kPadModes).optionalInput("value_input").floatArg("value", 0);
  op.output("y").shaped("x plus the paddings");
}

CUSTOM_OP_IMPL(pad_bp, 3, -1, false, 0, 1) {
  const PadArguments arguments = padArguments(block);
  const NDArray grad = shapes::gradientOf(arguments.dims, block.input(2));
  const bool isConstant = arguments.mode == PadMode::Constant;
  if (isConstant) {
    kernels::copy(arguments.padding.interior(grad), block.output(0));
  } else {
    arguments.unmirror(grad, block.output(0));
  }

  if (block.width() > 3 && !block.output(1).isEmpty()) {
    const NDArray& gradValue = block.output(1);
    gradValue.nullify();
    const NDArray first = gradValue.view(Shape::scalar(gradValue.dataType()));
    if (isConstant) arguments.padding.sumMargins(grad, first);
  }
  return Status::OK;
}

DECLARE_SHAPE_FN(pad_bp) {
  ShapeList* gradients = shapes::gradientShapes(block, padArguments(block).dims, block.input(2));
  if (block.width() > 3) gradients->borrow(block.input(3).shape());
  return gradients;
}

DECLARE_TYPES(pad_bp) {
  shapes::allowGradientTypes(getOpDescriptor())->setAllowedInputTypes(1, {ALL_INTS});
}

DESCRIBE_OP(pad_bp) {
  op.summary("The gradient of pad, with respect to x and to a value that is an input.");
  describePadding(op, kPadModes).input("grad").optionalInput("value_input").floatArg("value", 0);
  op.output("grad_x").optionalOutput("grad_value_input");
}

CUSTOM_OP_IMPL(mirror_pad, 2, 1, false, 0, 1) {
  mirrorPadArguments(block).mirror(block.input(0), block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(mirror_pad) {
  return block.outputShapes(shapes::shapeLike(block.input(0), mirrorPadArguments(block).dims));
}

DECLARE_TYPES(mirror_pad) {
  shapes::allowCopyTypes(getOpDescriptor())->setAllowedInputTypes(1, {ALL_INTS});
}

DESCRIBE_OP(mirror_pad) {
  op.summary("x with margins that mirror it.").gradient("mirror_pad_bp").tensorflow("MirrorPad");
  describePadding(op, kMirrorPadModes).output("y").shaped("x plus the paddings");
}

CUSTOM_OP_IMPL(mirror_pad_bp, 3, 1, false, 0, 1) {
  mirrorPadArguments(block).unmirror(block.input(2), block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(mirror_pad_bp) {
  return shapes::gradientShapes(block, mirrorPadArguments(block).dims, block.input(2));
}

DECLARE_TYPES(mirror_pad_bp) {
  shapes::allowGradientTypes(getOpDescriptor())->setAllowedInputTypes(1, {ALL_INTS});
}

DESCRIBE_OP(mirror_pad_bp) {
  op.summary("The gradient of mirror_pad: grad with its margins folded back in.");
  describePadding(op, kMirrorPadModes).input("grad").output("grad_x");
}

}  // namespace sd::ops
