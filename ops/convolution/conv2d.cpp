#include "ops/convolution/layer.h"

namespace sd::ops {

CUSTOM_OP_IMPL(conv2d, 2, 1, false, 0, 9) {
  return runLayer(block, {block, 2, LayerKind::Plain});
}

DECLARE_SHAPE_FN(conv2d) {
  return layerShape(block, {block, 2, LayerKind::Plain}, block.input(0).ordering());
}

DECLARE_TYPES(conv2d) {
  allowAnyFloats(getOpDescriptor());
}

DESCRIBE_OP(conv2d) {
  op.summary(
      "Correlates images of C channels with M filters. data_format is 0 for NCHW or 1 for NHWC."
      " weights_format is 0 for [kH, kW, C, M], 1 for [M, C, kH, kW] or 2 for [M, kH, kW, C]. "
      "padding_mode is 0 for the given pads, 1 for SAME or 2 for causal. A kernel size of 0 is "
      "taken from w.");
  describeLayer(op);
  describeLayerArguments(op, 2);
  op.gradient("conv2d_bp").onnx("Conv").tensorflow("Conv2D");
}

CUSTOM_OP_IMPL(conv2d_bp, 3, 2, false, 0, 9) {
  return runLayerGradient(block, {block, 2, LayerKind::Plain});
}

DECLARE_SHAPE_FN(conv2d_bp) {
  return layerGradientShapes(block, {block, 2, LayerKind::Plain});
}

DECLARE_TYPES(conv2d_bp) {
  allowAnyFloats(getOpDescriptor());
}

DESCRIBE_OP(conv2d_bp) {
  op.summary("The gradients of conv2d.");
  describeLayerGradient(op);
  describeLayerArguments(op, 2);
}

}  // namespace sd::ops
