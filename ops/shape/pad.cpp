#include "kernels/reducing/reduce.h"
#include "ops/shape/family.h"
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
    padding.mirrorIntoMargins(y, mode);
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
  require(amounts.dims() == DimSpan{x.rankOf(), 2} || (x.rankOf() == 0 && amounts.isEmpty()),
          "paddings must have shape [{}, 2], got {}", x.rankOf(), amounts.dims());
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
  require(value.dataType() == type, "value must be {} like x, got {}", type, value.dataType());
  require(!value.isEmpty(), "value cannot be empty");
  return value.view(Shape::scalar(type));
}

void sumMargins(const shapes::Padding& padding, const NDArray& grad, const NDArray& total) {
  const NDArray margins = grad.dup();
  padding.interior(margins).nullify();
  kernels::reduce(kernels::Fold::Sum, margins, AxisSet::all(margins.rankOf()), total);
}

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
  shapes::movesAnyType(getOpDescriptor())->setAllowedInputTypes(1, {ALL_INTS});
}

DESCRIBE_OP(pad) {
  op.summary(
      "x with margins, given as (before, after) for each axis. They hold a value (mode 0), or "
      "mirror x without its edge (1) or with it (2).");
  op.input("x").input("paddings").optionalInput("value_input").output("y");
  op.intArg("mode").floatArg("value", 0).gradient("pad_bp").tensorflow("Pad").tensorflow("PadV2");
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
    if (isConstant) sumMargins(arguments.padding, grad, first);
  }
  return Status::OK;
}

DECLARE_SHAPE_FN(pad_bp) {
  shapes::gradientOf(padArguments(block).dims, block.input(2));
  ShapeList* gradients = shapes::shapesOfInputs(block);
  if (block.width() > 3) gradients->borrow(block.input(3).shape());
  return gradients;
}

DECLARE_TYPES(pad_bp) {
  shapes::givesFloatGradients(getOpDescriptor())->setAllowedInputTypes(1, {ALL_INTS});
}

DESCRIBE_OP(pad_bp) {
  op.summary("The gradient of pad, with respect to x and to a value that is an input.");
  op.input("x").input("paddings").input("grad").optionalInput("value_input");
  op.output("grad_x").optionalOutput("grad_value_input").intArg("mode").floatArg("value", 0);
}

CUSTOM_OP_IMPL(mirror_pad, 2, 1, false, 0, 1) {
  mirrorPadArguments(block).mirror(block.input(0), block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(mirror_pad) {
  return block.outputShapes(shapes::shapeLike(block.input(0), mirrorPadArguments(block).dims));
}

DECLARE_TYPES(mirror_pad) {
  shapes::movesAnyType(getOpDescriptor())->setAllowedInputTypes(1, {ALL_INTS});
}

DESCRIBE_OP(mirror_pad) {
  op.summary("x with margins that mirror it, without its edge (mode 0) or with it (1).");
  op.input("x").input("paddings").output("y").intArg("mode");
  op.gradient("mirror_pad_bp").tensorflow("MirrorPad");
}

CUSTOM_OP_IMPL(mirror_pad_bp, 3, 1, false, 0, 1) {
  mirrorPadArguments(block).unmirror(block.input(2), block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(mirror_pad_bp) {
  shapes::gradientOf(mirrorPadArguments(block).dims, block.input(2));
  return shapes::shapesOfInputs(block);
}

DECLARE_TYPES(mirror_pad_bp) {
  shapes::givesFloatGradients(getOpDescriptor())->setAllowedInputTypes(1, {ALL_INTS});
}

DESCRIBE_OP(mirror_pad_bp) {
  op.summary("The gradient of mirror_pad: grad with its margins folded back in.");
  op.input("x").input("paddings").input("grad").output("grad_x").intArg("mode");
}

}  // namespace sd::ops
