#include "kernels/moving/copy.h"
#include "ops/common/formula_ops.h"

namespace sd::ops {
namespace {

void assignSecond(const NDArray& /*x*/, const NDArray& y, const NDArray& z) {
  kernels::copy(y, z);
}

void gradientsOfAssignment(BinaryInput x, BinaryInput y, const NDArray& grad) {
  x.gradient.nullify();
  sumToGradient(grad, y.gradient);
}

}  // namespace

BINARY_OP_IMPL(assign, allowArithmeticTypes, assignSecond) {
  describeBinary(op, "y in the dtype of x, broadcast against x.");
  op.promotes(OpFacts::Promotion::Never).gradient("assign_bp").tensorflow("Assign");
}

DECLARE_SYN(set, assign);
DECLARE_SYN(copy, assign);

BINARY_GRADIENT_OP_IMPL(assign_bp, assign, gradientsOfAssignment);

OP_IMPL(stop_gradient, 1, 1, true) {
  block.output(0).assign(block.input(0));
  return Status::OK;
}

DECLARE_SYN(StopGradient, stop_gradient);

DECLARE_TYPES(stop_gradient) {
  getOpDescriptor()->setAllowedInputTypes({ALL_NUMBERS_AND_BOOL, ALL_STRINGS})->setSameMode(true);
}

DESCRIBE_OP(stop_gradient) {
  describeMap(op, "A copy of x, through which a graph passes no gradient.");
  op.stopsGradients().tensorflow("StopGradient");
}

}  // namespace sd::ops
