#include "kernels/elementwise/unary.h"
#include "kernels/moving/copy.h"
#include "ops/common/dtype_rules.h"

namespace sd::ops {

OP_IMPL(identity, 1, 1, true) {
  kernels::copy(block.input(0), block.output(0));
  return Status::OK;
}

DECLARE_SYN(linear, identity);

DECLARE_SAME_TYPE(identity)

DESCRIBE_OP(identity) {
  op.summary("A copy of x.");
  op.input("x").output("y");
  op.viewOf([](const Context& block, int) { return std::optional(block.input(0).view()); });
  op.gradient("identity_bp").onnx("Identity");
  op.tensorflow("Identity").tensorflow("CopyHost").tensorflow("DeepCopy");
}

OP_IMPL(identity_bp, 2, 1, true) {
  const NDArray& x = block.input(0);
  const NDArray converted = convertedTo(x.dataType(), block.input(1));
  block.output(0).assign(kernels::gradientFor(x, converted));
  return Status::OK;
}

DECLARE_SYN(LinearGrad, identity_bp);

DECLARE_TYPES(identity_bp) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(identity_bp) {
  op.summary("The gradient of identity: grad in the dtype of x.");
  op.input("x").input("grad").output("grad_x");
}

CUSTOM_OP_IMPL(identity_n, 1, 1, true, 0, 0) {
  for (int k = 0; k < block.width(); ++k) kernels::copy(block.input(k), block.output(k));
  return Status::OK;
}

DECLARE_SHAPE_FN(identity_n) {
  return inputShape;
}

DECLARE_SAME_TYPE(identity_n)

DESCRIBE_OP(identity_n) {
  op.summary("A copy of each input.");
  op.inputs("x").outputs("y").shaped("like x");
  op.gradient("identity_n_bp").tensorflow("IdentityN");
}

OP_IMPL(identity_n_bp, -1, -1, true) {
  for (int k = 0; k < block.width(); ++k) kernels::copy(block.input(k), block.output(k));
  return Status::OK;
}

DECLARE_SAME_TYPE(identity_n_bp)

DESCRIBE_OP(identity_n_bp) {
  op.summary("The gradients of identity_n.").inputs("grad_y").outputs("grad_x");
}

}  // namespace sd::ops
