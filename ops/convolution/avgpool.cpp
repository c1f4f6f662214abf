#include "ops/convolution/pooling.h"

namespace sd::ops {

CUSTOM_OP_IMPL(avgpool2d, 1, 1, false, 0, 10) {
  return PoolingCall(block, 2, PoolingKind::Mean).run();
}

DECLARE_SYN(AvgPool2D, avgpool2d);
DECLARE_SYN(AvgPool, avgpool2d);
DECLARE_SYN(avgpool, avgpool2d);

DECLARE_SHAPE_FN(avgpool2d) {
  return block.outputShapes(PoolingCall(block, 2, PoolingKind::Mean).outputShape());
}

DECLARE_TYPES(avgpool2d) {
  allowAnyFloats(getOpDescriptor());
}

DESCRIBE_OP(avgpool2d) {
  op.summary(
      "The mean of each window. divisor_mode is 0 to count only the cells inside the image, 1 "
      "to count padding too, or 2 for the plain sum. The other arguments are those of "
      "maxpool2d.");
  describePooling(op, 2, PoolingKind::Mean);
  op.gradient("avgpool2d_bp").onnx("AveragePool").tensorflow("AvgPool");
}

CUSTOM_OP_IMPL(avgpool2d_bp, 2, 1, false, 0, 10) {
  return PoolingCall::ofGradient(block, 2, PoolingKind::Mean).runGradient();
}

DECLARE_SHAPE_FN(avgpool2d_bp) {
  return block.outputShapes(PoolingCall::ofGradient(block, 2, PoolingKind::Mean).inputShape());
}

DECLARE_TYPES(avgpool2d_bp) {
  allowAnyFloats(getOpDescriptor());
}

DESCRIBE_OP(avgpool2d_bp) {
  op.summary("The gradient of avgpool2d.");
  describePoolingGradient(op, 2, PoolingKind::Mean);
}

CUSTOM_OP_IMPL(avgpool3dnew, 1, 1, false, 0, 14) {
  return PoolingCall(block, 3, PoolingKind::Mean).run();
}

DECLARE_SHAPE_FN(avgpool3dnew) {
  return block.outputShapes(PoolingCall(block, 3, PoolingKind::Mean).outputShape());
}

DECLARE_TYPES(avgpool3dnew) {
  allowAnyFloats(getOpDescriptor());
}

DESCRIBE_OP(avgpool3dnew) {
  op.summary("As avgpool2d along three axes: x is NCDHW or NDHWC.");
  describePooling(op, 3, PoolingKind::Mean);
  op.gradient("avgpool3dnew_bp").tensorflow("AvgPool3D");
}

CUSTOM_OP_IMPL(avgpool3dnew_bp, 2, 1, false, 0, 14) {
  return PoolingCall::ofGradient(block, 3, PoolingKind::Mean).runGradient();
}

DECLARE_SHAPE_FN(avgpool3dnew_bp) {
  return block.outputShapes(PoolingCall::ofGradient(block, 3, PoolingKind::Mean).inputShape());
}

DECLARE_TYPES(avgpool3dnew_bp) {
  allowAnyFloats(getOpDescriptor());
}

DESCRIBE_OP(avgpool3dnew_bp) {
  op.summary("The gradient of avgpool3dnew.");
  describePoolingGradient(op, 3, PoolingKind::Mean);
}

}  // namespace sd::ops
