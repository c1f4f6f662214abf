// NumPy's basic indexing, in the encoding of ND4J's NDArrayIndex.
#include "kernels/moving/dense.h"
#include "ops/shape/gradients.h"
#include "ops/shape/outputs.h"

namespace sd::ops {
namespace {

enum IndexKind : LongType { kPoint, kInterval, kWholeAxis, kNewAxis };

/// `index` is (1, 2, step, begin, end, inclusive), or Java's (1, 2, 1, begin, end, step,
/// inclusive).
NDArray intervalOf(const NDArray& array, int axis, DimSpan index) {
  require(index.size() >= 6, "an interval takes at least 6 values, got {}", index);
  const LongType step = index.size() > 6 && index[2] == 1 ? index[5] : index[2];
  const LongType begin = index[3];
  const LongType end = index[4];
  require(step > 0 && begin >= 0 && end >= 0,
          "an interval needs a positive step and no negative bound, got {}", index);

  const LongType last = index.back() > 0 ? end : end - 1;
  require(last < array.sizeAt(axis), "the interval {} ends beyond an axis of size {}", index,
          array.sizeAt(axis));
  return views::slice(array, axis, begin, last < begin ? 0 : (last - begin) / step + 1, step);
}

/// The view of `array` that the inputs from `first` on select.
NDArray indexedBy(const NDArray& array, const Context& block, int first) {
  NDArray part = array.view();
  int axis = 0;
  for (int k = first; k < block.width(); ++k) {
    const Dims index = kernels::readDims(block.input(k));
    require(!index.empty() && index[0] >= kPoint && index[0] <= kNewAxis,
            "an index must start with a kind in [0, 3], got {}", index);
    require(index[0] == kNewAxis || axis < part.rankOf(), "there are too many indices for shape {}",
            array.dims());

    if (index[0] == kPoint) {
      require(index.size() >= 4, "a point takes at least 4 values, got {}", index);
      part = views::pick(part, axis, index[3]);
      continue;
    }
    if (index[0] == kInterval) part = intervalOf(part, axis, index);
    if (index[0] == kNewAxis) part = views::insertAxis(part, axis);
    ++axis;
  }
  return part;
}

}  // namespace

CUSTOM_OP_IMPL(create_view, -2, -1, true, 0, -2) {
  kernels::copy(indexedBy(block.input(0), block, 1), block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(create_view) {
  return block.outputShapes(indexedBy(block.input(0), block, 1).shape().dense());
}

DECLARE_TYPES(create_view) {
  shapes::allowCopyTypes(getOpDescriptor());
}

DESCRIBE_OP(create_view) {
  op.summary(
      "A copy of the part of x that the indices select. Each is a point (0, 1, 1, index, 1), an "
      "interval (1, 2, step, begin, end, inclusive), a whole axis (2) or a new axis (3).");
  op.input("x").inputs("indices").indices().output("y").shaped("that of the part");
  op.gradient("create_view_bp");
}

CUSTOM_OP_IMPL(create_view_bp, 2, 1, false, 0, -2) {
  const NDArray& gradX = block.output(0);
  shapes::placeAmongZeros(block.input(1), indexedBy(gradX, block, 2), gradX);
  return Status::OK;
}

DECLARE_SHAPE_FN(create_view_bp) {
  return shapes::gradientShapes(block, indexedBy(block.input(0), block, 2).dims(), block.input(1));
}

DECLARE_TYPES(create_view_bp) {
  shapes::allowGradientTypes(getOpDescriptor());
}

DESCRIBE_OP(create_view_bp) {
  op.summary("The gradient of create_view: grad where it was taken from, and zeros elsewhere.");
  op.input("x").input("grad").inputs("indices").indices().output("grad_x");
}

}  // namespace sd::ops
