#include "formulas/rotation.h"
#include "kernels/elementwise/map.h"
#include "ops/common/checks.h"
#include "ops/common/dtype_rules.h"

namespace sd::ops {
namespace {

Dims rotatedDims(const Context& block) {
  const NDArray& x = block.input(0);
  require(x.rankOf() > 0 && x.sizeAt(-1) % 2 == 0,
          "the last axis of x must have an even size, got shape {}", x.dims());

  Dims dims = x.dims();
  for (const int k : {1, 2}) {
    const NDArray& table = block.input(k);
    requireTypeLike(k == 1 ? "cos" : "sin", table, "x", x);
    require(!table.shape().isShapeless(), "cos and sin must not be the rank-0 empty array");
    dims = broadcastDims(dims, table.dims());
  }
  return dims;
}

}  // namespace

CUSTOM_OP_IMPL(rotate_halves, 3, 1, false, 0, 0) {
  const NDArray& y = block.output(0);
  if (y.isEmpty()) return Status::OK;

  const int last = y.rankOf() - 1;
  const LongType size = y.sizeAt(last) / 2;
  const auto half = [&](const NDArray& array, int which) {
    return views::slice(views::broadcast(array, y.dims()), last, which * size, size);
  };

  const NDArray& x = block.input(0);
  const NDArray& cos = block.input(1);
  const NDArray& sin = block.input(2);
  kernels::map(formula::rotateApart,
               {half(x, 0), half(x, 1), half(cos, 0), half(sin, 0), half(cos, 1), half(sin, 1)},
               {half(y, 0), half(y, 1)});
  return Status::OK;
}

DECLARE_SHAPE_FN(rotate_halves) {
  return block.outputShapes(Shape(block.input(0).dataType(), rotatedDims(block)));
}

DECLARE_TYPES(rotate_halves) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(rotate_halves) {
  op.summary(
      "x * cos + concatenate(-x2, x1) * sin, where x1 and x2 are the halves of the last axis: a "
      "rotary embedding as exporters spell it out.");
  op.input("x").operand().input("cos").operand().input("sin").operand();
  op.output("y").shaped("that of x, cos and sin broadcast together").keepsLayout();
}

}  // namespace sd::ops
