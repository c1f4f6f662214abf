#include "kernels/moving/copy.h"
#include "kernels/random/substream.h"
#include "ops/common/dtype_rules.h"
#include "ops/random/sampling.h"

namespace sd::ops {

CUSTOM_OP_IMPL(random_crop, 2, 1, false, 0, 0) {
  const NDArray& y = block.output(0);
  if (y.isEmpty()) return Status::OK;

  kernels::Substream stream(takeSeededDraws(block, y.rankOf()), 0);
  NDArray window = block.input(0).view();
  for (int axis = 0; axis < y.rankOf(); ++axis) {
    const LongType start = stream.below(window.sizeAt(axis) - y.sizeAt(axis) + 1);
    window = views::slice(window, axis, start, y.sizeAt(axis));
  }
  kernels::copy(window, y);
  return Status::OK;
}

DECLARE_SHAPE_FN(random_crop) {
  const NDArray& x = block.input(0);
  const NDArray& size = block.input(1);
  require(!x.shape().isShapeless(), "x must not be the rank-0 empty array");
  require(size.lengthOf() == x.rankOf() && (size.rankOf() == 1 || size.rankOf() == 2),
          "size must be a vector with an extent for each of the {} axes of x, got shape {}",
          x.rankOf(), size.dims());

  const Dims dims = kernels::readDims(size);
  for (int axis = 0; axis < dims.size(); ++axis) {
    require(dims[axis] >= 0 && dims[axis] <= x.sizeAt(axis),
            "size must lie within the shape {} of x, got {}", x.dims(), dims);
  }
  return block.outputShapes(Shape(x.dataType(), dims));
}

DECLARE_TYPES(random_crop) {
  allowNumberTypes(getOpDescriptor());
}

DESCRIBE_OP(random_crop) {
  op.summary("A block of the given size, at a uniformly random offset along each axis.");
  describeSeed(op.input("x").input("size").indices().output("y").shaped("by size"));
}

}  // namespace sd::ops
