#include "kernels/activation.h"
#include "kernels/reduce.h"
#include "ndops/op.h"

namespace sd::ops {

CUSTOM_OP_IMPL(l2_loss, 1, 1, false, 0, 0) {
  const NDArray& x = block.input(0);
  const NDArray squares =
      kernels::reduced(kernels::Fold::SumOfSquares, x, AxisSet::all(x.rankOf()));
  block.output(0).assign(squares.isEmpty() ? 0 : squares.e<double>(0) / 2);
  return Status::OK;
}

DECLARE_SHAPE_FN(l2_loss) {
  return block.outputShapes(Shape::scalar(block.input(0).dataType()));
}

DECLARE_TYPES(l2_loss) {
  kernels::allowFloats(getOpDescriptor());
}

DESCRIBE_OP(l2_loss) {
  op.summary("Half the sum of the squares.").input("x").output("loss").tensorflow("L2Loss");
}

}  // namespace sd::ops
