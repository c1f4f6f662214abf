#include "formulas/activations.h"
#include "kernels/elementwise/map.h"
#include "ops/common/checks.h"
#include "ops/common/dtype_rules.h"

namespace sd::ops {
namespace {

Dims creluDims(const NDArray& x) {
  require(x.rankOf() >= 1, "x needs at least one axis, got shape {}", x.dims());

  Dims dims = x.dims();
  dims.back() *= 2;
  return dims;
}

/// The first or the second half of the last axis.
NDArray halfOf(const NDArray& array, int half) {
  const LongType size = array.sizeAt(-1) / 2;
  return views::slice(array, array.rankOf() - 1, half * size, size);
}

}  // namespace

CUSTOM_OP_IMPL(crelu, 1, 1, false, 0, 0) {
  const NDArray& y = block.output(0);
  kernels::map(formula::crelu, {block.input(0)}, {halfOf(y, 0), halfOf(y, 1)});
  return Status::OK;
}

DECLARE_SHAPE_FN(crelu) {
  const NDArray& x = block.input(0);
  return block.outputShapes(Shape(x.dataType(), creluDims(x), x.ordering()));
}

DECLARE_TYPES(crelu) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(crelu) {
  op.summary("relu(x) and relu(-x), joined along the last axis.");
  op.input("x").shaped("[..., N]").output("y").shaped("[..., 2 * N]");
  op.gradient("crelu_bp");
}

CUSTOM_OP_IMPL(crelu_bp, 2, 1, false, 0, 0) {
  const NDArray& g = block.input(1);
  kernels::map(formula::creluGradient, {block.input(0), halfOf(g, 0), halfOf(g, 1)},
               {block.output(0)});
  return Status::OK;
}

DECLARE_SHAPE_FN(crelu_bp) {
  const NDArray& x = block.input(0);
  requireDims("grad", block.input(1), creluDims(x));
  return block.outputShapes(x.shape());
}

DECLARE_TYPES(crelu_bp) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(crelu_bp) {
  op.summary("The gradient of crelu.");
  op.input("x").input("grad").output("grad_x");
}

}  // namespace sd::ops
