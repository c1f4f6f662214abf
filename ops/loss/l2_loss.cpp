#include "formulas/arithmetic.h"
#include "kernels/reducing/rescaling.h"
#include "ops/common/formula_ops.h"

namespace sd::ops {

CUSTOM_OP_IMPL(l2_loss, 1, 1, false, 0, 0) {
  const NDArray& x = block.input(0);
  if (x.isEmpty()) {
    block.output(0).nullify();
    return Status::OK;
  }

  const kernels::ScaledSlices whole(x, AxisSet::all(x.rankOf()), x.dataType());
  const double unit = whole.units ? whole.units->e<double>(0) : 1;
  block.output(0).assign(whole.totals.e<double>(0) / 2 * unit * unit);
  return Status::OK;
}

DECLARE_SHAPE_FN(l2_loss) {
  return block.outputShapes(Shape::scalar(block.input(0).dataType()));
}

DECLARE_TYPES(l2_loss) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(l2_loss) {
  op.summary("Half the sum of the squares.").input("x").output("loss").shaped("[]");
  op.gradient("l2_loss_bp").tensorflow("L2Loss");
}

CONFIGURABLE_OP_IMPL(l2_loss_bp, 2, 1, true, 0, 0) {
  const NDArray& grad = block.input(1);
  require(grad.lengthOf() == 1, "grad must be one number, got shape {}", grad.dims());
  return mapInput(block, formula::scale, {grad.e<double>(0)});
}

DECLARE_TYPES(l2_loss_bp) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(l2_loss_bp) {
  describeMapGradient(op, "The gradient of l2_loss.");
}

}  // namespace sd::ops
