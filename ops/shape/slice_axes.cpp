#include <algorithm>

#include "kernels/moving/dense.h"
#include "ops/common/string_numbers.h"
#include "ops/shape/arguments.h"
#include "ops/shape/gradients.h"
#include "ops/shape/outputs.h"

namespace sd::ops {
namespace {

NDArray clampedRange(const NDArray& array, int axis, LongType start, LongType end, LongType step) {
  require(step != 0, "a step cannot be 0");
  const LongType extent = array.dims()[axis];
  if (extent == 0) return array.view();

  const auto resolve = [&](LongType bound, LongType low, LongType high) {
    return std::clamp(bound < 0 ? bound + extent : bound, low, high);
  };
  const bool rises = step > 0;
  const LongType first = resolve(start, 0, rises ? extent : extent - 1);
  const LongType last = rises ? resolve(end, 0, extent) - 1 : resolve(end, -1, extent - 1) + 1;
  const bool isEmpty = rises ? last < first : last > first;
  return views::slice(array, axis, first, isEmpty ? 0 : (last - first) / step + 1, step);
}

/// The part of `array` that the inputs from `position` on describe.
NDArray rangesOf(const NDArray& array, const Context& block, int position) {
  const Dims starts = kernels::readDims(block.input(position));
  const Dims ends = kernels::readDims(block.input(position + 1));
  const Dims axes =
      shapes::distinctAxes(block.optionalInput(position + 2), starts.size(), array.rankOf());
  const Dims steps =
      shapes::listOr(block.optionalInput(position + 3), Dims::filled(starts.size(), 1));
  require(ends.size() == starts.size() && steps.size() == starts.size(),
          "starts, ends and steps must have one length, got {}, {} and {}", starts, ends, steps);

  NDArray part = array.view();
  for (int k = 0; k < starts.size(); ++k) {
    part = clampedRange(part, static_cast<int>(axes[k]), starts[k], ends[k], steps[k]);
  }
  return part;
}

std::optional<NDArray> rangesView(const Context& block, int /*output*/) {
  return rangesOf(block.input(0), block, 1);
}

void describeRanges(OpDescription& op) {
  op.input("starts").indices().input("ends").indices();
  op.optionalInput("axes").indices().about("by default, or if empty, the first ones");
  op.optionalInput("steps").indices();
}

}  // namespace

CUSTOM_OP_IMPL(slice_axes, 3, 1, false, 0, 0) {
  return moveElements(block, [](Context& call) {
    kernels::copy(rangesOf(call.input(0), call, 1), call.output(0));
  });
}

DECLARE_SHAPE_FN(slice_axes) {
  const NDArray& x = block.input(0);
  return block.outputShapes(shapes::shapeLike(x, rangesOf(viewable(x), block, 1).dims()));
}

DECLARE_TYPES(slice_axes) {
  shapes::allowIndexedCopyTypes(getOpDescriptor());
}

DESCRIBE_OP(slice_axes) {
  op.summary(
      "x[start:end:step] along some axes. A negative bound counts from the end, and one that lies "
      "outside is moved to the edge.");
  describeRanges(op.input("x").output("y").shaped("that of the slice"));
  op.viewOf(rangesView).gradient("slice_axes_bp").onnx("Slice");
}

CUSTOM_OP_IMPL(slice_axes_bp, 4, 1, false, 0, 0) {
  const NDArray& gradX = block.output(0);
  shapes::placeAmongZeros(block.input(1), rangesOf(gradX, block, 2), gradX);
  return Status::OK;
}

DECLARE_SHAPE_FN(slice_axes_bp) {
  return shapes::gradientShapes(block, rangesOf(block.input(0), block, 2).dims(), block.input(1));
}

DECLARE_TYPES(slice_axes_bp) {
  shapes::allowGradientTypes(getOpDescriptor());
}

DESCRIBE_OP(slice_axes_bp) {
  op.summary("The gradient of slice_axes: grad where it was taken from, and zeros elsewhere.");
  describeRanges(op.input("x").shapeOnly().input("grad").output("grad_x"));
}

}  // namespace sd::ops
