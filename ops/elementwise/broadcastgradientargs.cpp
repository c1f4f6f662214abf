#include <algorithm>

#include "kernels/moving/dense.h"
#include "ops/common/dtype_rules.h"

namespace sd::ops {
namespace {

Dims shapeHeldBy(const NDArray& array) {
  require(array.rankOf() <= 1, "a shape must be a vector, got an array of shape {}", array.dims());

  const Dims dims = kernels::readDims(array);
  require(std::ranges::all_of(dims, [](LongType dim) { return dim >= 0; }),
          "the shape {} has a negative dimension", DimSpan(dims));
  return dims;
}

/// The axes of the broadcast result on which the shape in input `index` has size 1.
Dims axesOfSizeOne(Context& block, int index) {
  const Dims x = shapeHeldBy(block.input(0));
  const Dims y = shapeHeldBy(block.input(1));
  if (DimSpan(x) == DimSpan(y)) return {};

  const Dims& own = index == 0 ? x : y;
  const int rank = broadcastDims(x, y).size();
  const int padding = rank - own.size();
  Dims axes;
  for (int axis = 0; axis < rank; ++axis) {
    if (axis < padding || own[axis - padding] == 1) axes.push_back(axis);
  }
  return axes;
}

}  // namespace

CUSTOM_OP_IMPL(broadcastgradientargs, 2, 2, true, 0, 0) {
  Dims axes[] = {axesOfSizeOne(block, 0), axesOfSizeOne(block, 1)};
  for (const int k : {0, 1}) {
    block.output(k).assign(NDArray(axes[k].begin(), Shape::vector(INT64, axes[k].size())));
  }
  return Status::OK;
}

DECLARE_SYN(BroadcastGradientArgs, broadcastgradientargs);

DECLARE_SHAPE_FN(broadcastgradientargs) {
  const auto shapeOfList = [&](int index) {
    return Shape::vector(block.input(index).dataType(), axesOfSizeOne(block, index).size());
  };
  return block.outputShapes(shapeOfList(0), shapeOfList(1));
}

DECLARE_TYPES(broadcastgradientargs) {
  allowIntegerTypes(getOpDescriptor());
}

DESCRIBE_OP(broadcastgradientargs) {
  op.summary("For two shapes that broadcast, the axes over which the gradient of each is summed.");
  op.input("shape_x").indices().input("shape_y").indices();
  op.output("axes_x").shaped("a vector").output("axes_y").shaped("a vector").typed("like shape_y");
  op.tensorflow("BroadcastGradientArgs");
}

}  // namespace sd::ops
