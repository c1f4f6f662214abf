#include "ops/convolution/pooling.h"

namespace sd::ops {

CUSTOM_OP_IMPL(maxpool2d, 1, 1, false, 0, 9) {
  return PoolingCall(block, 2, PoolingKind::Max).run();
}

DECLARE_SYN(MaxPool2D, maxpool2d);
DECLARE_SYN(MaxPool, maxpool2d);
DECLARE_SYN(maxpool, maxpool2d);

DECLARE_SHAPE_FN(maxpool2d) {
  return block.outputShapes(PoolingCall(block, 2, PoolingKind::Max).outputShape());
}

DECLARE_TYPES(maxpool2d) {
  getOpDescriptor()->setAllowedInputTypes({ALL_NUMBERS})->setSameMode(true);
}

DESCRIBE_OP(maxpool2d) {
  op.summary(
      "The maximum of each window, skipping padding, and NaN unless there is nothing else."
      " data_format is 0 for NCHW or 1 for NHWC. padding_mode is 0 for the given pads or 1 for "
      "SAME.");
  describePooling(op, 2, PoolingKind::Max);
  op.gradient("maxpool2d_bp").onnx("MaxPool").tensorflow("MaxPool");
}

CUSTOM_OP_IMPL(maxpool2d_bp, 2, 1, false, 0, 9) {
  return PoolingCall::ofGradient(block, 2, PoolingKind::Max).runGradient();
}

DECLARE_SYN(MaxPool2D_bp, maxpool2d_bp);
DECLARE_SYN(MaxPool_bp, maxpool2d_bp);

DECLARE_SHAPE_FN(maxpool2d_bp) {
  return block.outputShapes(PoolingCall::ofGradient(block, 2, PoolingKind::Max).inputShape());
}

DECLARE_TYPES(maxpool2d_bp) {
  allowAnyFloats(getOpDescriptor());
}

DESCRIBE_OP(maxpool2d_bp) {
  op.summary("The gradient of maxpool2d.");
  describePoolingGradient(op, 2, PoolingKind::Max);
}

CUSTOM_OP_IMPL(maxpool3dnew, 1, 1, false, 0, 14) {
  return PoolingCall(block, 3, PoolingKind::Max).run();
}

DECLARE_SHAPE_FN(maxpool3dnew) {
  return block.outputShapes(PoolingCall(block, 3, PoolingKind::Max).outputShape());
}

DECLARE_TYPES(maxpool3dnew) {
  allowAnyFloats(getOpDescriptor());
}

DESCRIBE_OP(maxpool3dnew) {
  op.summary("As maxpool2d along three axes: x is NCDHW or NDHWC.");
  describePooling(op, 3, PoolingKind::Max);
  op.gradient("maxpool3dnew_bp").tensorflow("MaxPool3D");
}

CUSTOM_OP_IMPL(maxpool3dnew_bp, 2, 1, false, 0, 14) {
  return PoolingCall::ofGradient(block, 3, PoolingKind::Max).runGradient();
}

DECLARE_SHAPE_FN(maxpool3dnew_bp) {
  return block.outputShapes(PoolingCall::ofGradient(block, 3, PoolingKind::Max).inputShape());
}

DECLARE_TYPES(maxpool3dnew_bp) {
  allowAnyFloats(getOpDescriptor());
}

DESCRIBE_OP(maxpool3dnew_bp) {
  op.summary("The gradient of maxpool3dnew.");
  describePoolingGradient(op, 3, PoolingKind::Max);
}

}  // namespace sd::ops
