#include "ops/convolution/layer.h"

namespace sd::ops {

CUSTOM_OP_IMPL(depthwise_conv2d, 2, 1, false, 0, 9) {
  return runLayer(block, {block, 2, LayerKind::Depthwise});
}

DECLARE_SHAPE_FN(depthwise_conv2d) {
  return layerShape(block, {block, 2, LayerKind::Depthwise}, block.input(0).ordering());
}

DECLARE_TYPES(depthwise_conv2d) {
  allowAnyFloats(getOpDescriptor());
}

DESCRIBE_OP(depthwise_conv2d) {
  op.summary(
      "Correlates each channel c with m filters of its own, giving the channels c m to c m + m "
      "- 1. w is [kH, kW, C, m], [m, C, kH, kW] or [m, kH, kW, C]; the arguments are those of "
      "conv2d.");
  describeLayer(op);
  describeLayerArguments(op, 2);
  op.gradient("depthwise_conv2d_bp").tensorflow("DepthwiseConv2dNative");
}

CUSTOM_OP_IMPL(depthwise_conv2d_bp, 3, 2, false, 0, 9) {
  return runLayerGradient(block, {block, 2, LayerKind::Depthwise});
}

DECLARE_SHAPE_FN(depthwise_conv2d_bp) {
  return layerGradientShapes(block, {block, 2, LayerKind::Depthwise});
}

DECLARE_TYPES(depthwise_conv2d_bp) {
  allowAnyFloats(getOpDescriptor());
}

DESCRIBE_OP(depthwise_conv2d_bp) {
  op.summary("The gradients of depthwise_conv2d.");
  describeLayerGradient(op);
  describeLayerArguments(op, 2);
}

}  // namespace sd::ops
