// Plain, pointwise and depthwise convolutions.
#include "ops/convolution/layer.h"

namespace sd::ops {
namespace {

LayerArguments conv3dArguments(const Context& block) {
  LayerArguments arguments(block, 3, LayerKind::Plain);
  const LongType mode = arguments.window.mode;
  require(mode == 0 || mode == 1, "padding_mode must be 0 or 1, got {}", mode);
  return arguments;
}

}  // namespace

CUSTOM_OP_IMPL(conv1d, 2, 1, false, 0, 5) {
  return runLayer(block, {block, 1, LayerKind::Plain});
}

DECLARE_SHAPE_FN(conv1d) {
  // Unlike the other layers, this one gives its result the memory order of w.
  return layerShape(block, {block, 1, LayerKind::Plain}, block.input(1).ordering());
}

DECLARE_TYPES(conv1d) {
  allowAnyFloats(getOpDescriptor());
}

DESCRIBE_OP(conv1d) {
  op.summary("As conv2d along one axis.").gradient("conv1d_bp");
  describeLayer(op, 1, "[k, C, M], [M, C, k] or [M, k, C]");
  describeLayerArguments(op, 1);
}

LAYER_GRADIENT_OP_IMPL(conv1d_bp, 5, LayerArguments(block, 1, LayerKind::Plain)) {
  op.summary("The gradients of conv1d.");
  describeLayerGradient(op);
  describeLayerArguments(op, 1);
}

LAYER_OP_IMPL(conv2d, 9, LayerArguments(block, 2, LayerKind::Plain)) {
  op.summary("Correlates images of C channels with M filters.");
  describeLayer(op, 2, "[kH, kW, C, M], [M, C, kH, kW] or [M, kH, kW, C]");
  describeLayerArguments(op, 2);
  op.gradient("conv2d_bp").onnx("Conv").tensorflow("Conv2D");
}

LAYER_GRADIENT_OP_IMPL(conv2d_bp, 9, LayerArguments(block, 2, LayerKind::Plain)) {
  op.summary("The gradients of conv2d.");
  describeLayerGradient(op);
  describeLayerArguments(op, 2);
}

LAYER_OP_IMPL(conv3dnew, 13, conv3dArguments(block)) {
  op.summary("As conv2d along three axes.").gradient("conv3dnew_bp").tensorflow("Conv3D");
  describeLayer(op, 3, "[kD, kH, kW, C, M], [M, C, kD, kH, kW] or [M, kD, kH, kW, C]");
  describeLayerArguments(op, 3, kValidOrSame);
}

LAYER_GRADIENT_OP_IMPL(conv3dnew_bp, 13, conv3dArguments(block)) {
  op.summary("The gradients of conv3dnew.");
  describeLayerGradient(op);
  describeLayerArguments(op, 3, kValidOrSame);
}

LAYER_OP_IMPL(pointwise_conv2d, 0, LayerArguments::pointwise(block, 0)) {
  op.summary("Mixes the channels of each pixel: conv2d with a 1x1 kernel.");
  describeLayer(op, 2, "[1, 1, C, M], [M, C, 1, 1] or [M, 1, 1, C]");
  describeLayerFormats(op);
  op.gradient("pointwise_conv2d_bp");
}

LAYER_GRADIENT_OP_IMPL(pointwise_conv2d_bp, 0, LayerArguments::pointwise(block, 0)) {
  op.summary("The gradients of pointwise_conv2d.");
  describeLayerGradient(op);
  describeLayerFormats(op);
}

LAYER_OP_IMPL(depthwise_conv2d, 9, LayerArguments(block, 2, LayerKind::Depthwise)) {
  op.summary(
      "Correlates each channel c with m filters of its own, giving the channels c m to c m + m - 1 "
      "of M = C m.");
  describeLayer(op, 2, kDepthwiseWeights);
  describeLayerArguments(op, 2);
  op.gradient("depthwise_conv2d_bp").tensorflow("DepthwiseConv2dNative");
}

LAYER_GRADIENT_OP_IMPL(depthwise_conv2d_bp, 9, LayerArguments(block, 2, LayerKind::Depthwise)) {
  op.summary("The gradients of depthwise_conv2d.");
  describeLayerGradient(op);
  describeLayerArguments(op, 2);
}

}  // namespace sd::ops
