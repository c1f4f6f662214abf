#include <algorithm>

#include "kernels/moving/dense.h"
#include "ops/common/checks.h"
#include "ops/common/string_numbers.h"
#include "ops/shape/arguments.h"
#include "ops/shape/gradients.h"
#include "ops/shape/outputs.h"
#include "ops/shape/padding.h"

namespace sd::ops {
namespace {

using shapes::PadMode;

PadMode padModeOf(const Context& block) {
  const LongType mode = block.intArg(0, 0);
  require(mode >= 0 && mode <= static_cast<LongType>(PadMode::Wrap),
          "mode must be in [0, 4], got {}", mode);
  return static_cast<PadMode>(mode);
}

/// Negative amounts are cropped first, and what is left is padded by the positive ones.
struct CropAndPad {
  /// The pads, value and axes are the inputs from `position` on.
  CropAndPad(const Context& block, int position) : mode(padModeOf(block)) {
    const NDArray& x = block.input(0);
    require(!x.shape().isShapeless(), "x cannot be the rank-0 empty array");
    const int rank = x.rankOf();
    const NDArray* listed = block.optionalInput(position + 2);
    const Dims axes = listed != nullptr && !listed->isEmpty()
                          ? shapes::distinctAxes(listed, listed->lengthOf(), rank)
                          : shapes::distinctAxes(nullptr, rank, rank);

    requireDims("pads", block.input(position), {2 * LongType{axes.size()}});
    const PoolVector<LongType> pads = kernels::readIntegers(block.input(position));
    Dims cropped[2] = {Dims::filled(rank, 0), Dims::filled(rank, 0)};
    Dims added[2] = {cropped[0], cropped[0]};
    for (int k = 0; k < axes.size(); ++k) {
      const auto axis = static_cast<int>(axes[k]);
      const LongType extent = x.dims()[axis];
      const LongType amounts[2] = {pads[k], pads[axes.size() + k]};
      const LongType size = checkedSum(extent, checkedSum(amounts[0], amounts[1]));
      require(size >= 0, "the pads {} and {} crop more than axis {} of shape {} has", amounts[0],
              amounts[1], axis, x.dims());

      // A crop that goes past all of x takes the rest from the other side's margin.
      for (int side = 0; side < 2; ++side) {
        cropped[side][axis] = -std::clamp<LongType>(amounts[side], -extent, 0);
        added[side][axis] = std::clamp<LongType>(amounts[side], 0, size);
      }
    }
    cropping = {cropped[0], cropped[1]};
    padding = {added[0], added[1]};

    const Dims kept = cropping.removed(x.dims());
    dims = padding.added(kept);
    require(mode == PadMode::Constant || productOf(kept) > 0 || productOf(dims) == 0,
            "this mode has no elements to repeat in shape {}", kept);
  }

  PadMode mode;
  shapes::Padding cropping;
  shapes::Padding padding;
  Dims dims;
};

const NDArray* marginValue(const Context& block, int position) {
  const NDArray* value = block.optionalInput(position);
  if (value == nullptr || value->isEmpty()) return nullptr;

  require(value->lengthOf() == 1, "value must be a single value, got shape {}", value->dims());
  if (value->isS() || block.input(0).isS()) requireTypeLike("value", *value, "x", block.input(0));
  return value;
}

void cropAndPad(Context& block) {
  const NDArray& y = block.output(0);
  if (y.isEmpty()) return;

  const CropAndPad change(block, 1);
  kernels::copy(change.cropping.interior(block.input(0)), change.padding.interior(y));
  if (change.mode != PadMode::Constant) return change.padding.repeatIntoMargins(y, change.mode);

  const NDArray value(Shape::scalar(y.dataType()));
  if (const NDArray* given = marginValue(block, 2)) value.assign(*given);
  change.padding.fillMargins(y, value);
}

void describeCropAndPad(OpDescription& op) {
  op.input("pads").indices().about("the amounts before each axis, and then those after each");
  op.optionalInput("value").about("by default, or if empty, zero");
  op.optionalInput("axes").indices().about("by default, or if empty, all");
  op.intArg("mode", 0).about(
      "the margins hold value (0), mirror x without its edge (1) or with it (2), repeat its edge "
      "(3) or wrap around (4)");
}

}  // namespace

CUSTOM_OP_IMPL(pad_axes, 2, 1, false, 0, 0) {
  return moveElements(block, [](Context& call) { cropAndPad(call); });
}

DECLARE_SHAPE_FN(pad_axes) {
  marginValue(block, 2);
  return block.outputShapes(shapes::shapeLike(block.input(0), CropAndPad(block, 1).dims));
}

DECLARE_TYPES(pad_axes) {
  shapes::allowIndexedCopyTypes(getOpDescriptor())
      ->setAllowedInputTypes(2, {ALL_NUMBERS_AND_BOOL, ALL_STRINGS});
}

DESCRIBE_OP(pad_axes) {
  op.summary("x with margins of any width, as numpy.pad. A negative amount crops x first.");
  describeCropAndPad(op.input("x").output("y").shaped("x plus the pads"));
  op.gradient("pad_axes_bp").onnx("Pad");
  op.keepsLayout();
}

CUSTOM_OP_IMPL(pad_axes_bp, 3, -1, false, 0, 0) {
  const CropAndPad change(block, 2);
  const NDArray grad = shapes::gradientOf(change.dims, block.input(1));
  const NDArray& gradX = block.output(0);

  const bool repeats = change.mode != PadMode::Constant;
  const NDArray sums = repeats ? grad.cast(computeType(gradX.dataType())) : grad.view();
  if (repeats) change.padding.foldMargins(sums, change.mode);
  shapes::placeAmongZeros(change.padding.interior(sums), change.cropping.interior(gradX), gradX);

  if (marginValue(block, 3) != nullptr) {
    const NDArray& gradValue = block.output(1);
    gradValue.nullify();
    if (!repeats) change.padding.sumMargins(grad, gradValue);
  }
  return Status::OK;
}

DECLARE_SHAPE_FN(pad_axes_bp) {
  marginValue(block, 3);
  ShapeList* gradients = shapes::gradientShapes(block, CropAndPad(block, 2).dims, block.input(1));
  if (block.width() > 3) gradients->borrow(block.input(3).shape());
  return gradients;
}

DECLARE_TYPES(pad_axes_bp) {
  shapes::allowGradientTypes(getOpDescriptor());
}

DESCRIBE_OP(pad_axes_bp) {
  op.summary("The gradients of pad_axes, with respect to x and to the value.");
  describeCropAndPad(op.input("x").shapeOnly().input("grad"));
  op.output("grad_x").optionalOutput("grad_value");
}

}  // namespace sd::ops
