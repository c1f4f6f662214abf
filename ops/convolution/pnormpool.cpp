#include "ops/convolution/pooling.h"

namespace sd::ops {

CUSTOM_OP_IMPL(pnormpool2d, 1, 1, false, 0, 10) {
  return PoolingCall(block, 2, PoolingKind::Norm).run();
}

DECLARE_SYN(PnormPool2D, pnormpool2d);
DECLARE_SYN(PnormPool, pnormpool2d);
DECLARE_SYN(pnormpool, pnormpool2d);

DECLARE_SHAPE_FN(pnormpool2d) {
  return block.outputShapes(PoolingCall(block, 2, PoolingKind::Norm).outputShape());
}

DECLARE_TYPES(pnormpool2d) {
  allowAnyFloats(getOpDescriptor());
}

DESCRIBE_OP(pnormpool2d) {
  op.summary(
      "The p-norm of each window, for a whole p of at least 1. The other arguments are those of"
      " maxpool2d.");
  describePooling(op, 2, PoolingKind::Norm);
  op.gradient("pnormpool2d_bp").onnx("LpPool");
}

CUSTOM_OP_IMPL(pnormpool2d_bp, 2, 1, false, 0, 10) {
  return PoolingCall::ofGradient(block, 2, PoolingKind::Norm).runGradient();
}

DECLARE_SHAPE_FN(pnormpool2d_bp) {
  return block.outputShapes(PoolingCall::ofGradient(block, 2, PoolingKind::Norm).inputShape());
}

DECLARE_TYPES(pnormpool2d_bp) {
  allowAnyFloats(getOpDescriptor());
}

DESCRIBE_OP(pnormpool2d_bp) {
  op.summary("The gradient of pnormpool2d.");
  describePoolingGradient(op, 2, PoolingKind::Norm);
  op.optionalFloatArg("unused_epsilon");
}

}  // namespace sd::ops
