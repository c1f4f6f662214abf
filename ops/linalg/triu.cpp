#include <algorithm>

#include "kernels/reducing/reduce.h"
#include "ops/linalg/matrices.h"

namespace sd::ops {
namespace {

linalg::Band triuBand(const Context& block) {
  return {-std::max(block.intArg(0, 0), -linalg::kEveryDiagonal), linalg::kEveryDiagonal};
}

/// A vector stands for a matrix with it in every row.
Shape triuShape(const NDArray& x) {
  require(x.rankOf() > 0, "x must have rank 1 or more");
  if (x.rankOf() > 1) return x.shape();
  return {x.dataType(), {x.lengthOf(), x.lengthOf()}, x.ordering()};
}

}  // namespace

CUSTOM_OP_IMPL(tri, -2, 1, false, 0, 1) {
  const NDArray& y = block.output(0);
  linalg::copyBand(NDArray::scalar(1, y.dataType()), {linalg::kEveryDiagonal, block.intArg(2, 0)},
                   y);
  return Status::OK;
}

DECLARE_SHAPE_FN(tri) {
  const LongType rows = block.intArg(0);
  const DataType type = block.dtypeArg(0, FLOAT32);
  require(isFloat(type) || isInteger(type), "dtype must be a float or integer type, got {}", type);
  return block.outputShapes(Shape(type, {rows, block.intArg(1, rows)}));
}

DECLARE_TYPES(tri) {
  getOpDescriptor()->setAllowedOutputTypes({ALL_NUMBERS});
}

DESCRIBE_OP(tri) {
  op.summary("A matrix of ones on and below diagonal k, and zeros above it.");
  op.output("y").shaped("[rows, cols]").typed("given by dtype").dtypeArg("dtype", FLOAT32);
  op.intArg("rows").optionalIntArg("cols").about("by default rows").intArg("k", 0);
}

CUSTOM_OP_IMPL(triu, 1, 1, false, 0, 0) {
  linalg::copyBand(block.input(0), triuBand(block), block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(triu) {
  return block.outputShapes(triuShape(block.input(0)));
}

DECLARE_SAME_TYPE(triu)

DESCRIBE_OP(triu) {
  op.summary("Each matrix with zeros below diagonal k.");
  op.input("x").output("y").shaped("that of x; [N, N] for a vector, which fills each row");
  op.intArg("k", 0).gradient("triu_bp");
}

CUSTOM_OP_IMPL(triu_bp, 2, 1, false, 0, 0) {
  const NDArray& g = block.input(1);
  const NDArray& dx = block.output(0);

  if (!g.shape().hasSameDims(triuShape(block.input(0)))) {
    dx.assign(g);
  } else if (dx.rankOf() > 1) {
    linalg::copyBand(g, triuBand(block), dx);
  } else {
    const NDArray masked = g.ulike();
    linalg::copyBand(g, triuBand(block), masked);
    kernels::reduce(kernels::Fold::Sum, masked, AxisSet::of({0}, 2), dx);
  }
  return Status::OK;
}

DECLARE_SHAPE_FN(triu_bp) {
  const Shape result = triuShape(block.input(0));
  if (!block.input(1).shape().isScalarLike()) linalg::requireGradient(block.input(1), result);
  return block.outputShapes(block.input(0).shape());
}

DECLARE_TYPES(triu_bp) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(triu_bp) {
  op.summary("The gradient of triu. A single grad is copied to every element.");
  op.input("x").input("grad").output("grad_x").intArg("k", 0);
}

}  // namespace sd::ops
