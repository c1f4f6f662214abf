#include "ops/convolution/layer.h"

namespace sd::ops {

CUSTOM_OP_IMPL(deconv2d, 2, 1, false, 0, 9) {
  return runLayer(block, {block, 2, LayerKind::Transposed});
}

DECLARE_SHAPE_FN(deconv2d) {
  return layerShape(block, {block, 2, LayerKind::Transposed}, block.input(0).ordering());
}

DECLARE_TYPES(deconv2d) {
  allowAnyFloats(getOpDescriptor());
}

DESCRIBE_OP(deconv2d) {
  op.summary(
      "A transposed convolution from C channels to M. w is [kH, kW, M, C], [C, M, kH, kW] or "
      "[C, kH, kW, M]. With padding_mode 0 the pads are cut off the result; with 1 it is stride"
      " times as large as x.");
  describeLayer(op);
  describeLayerArguments(op, 2);
  op.gradient("deconv2d_bp").onnx("ConvTranspose");
}

CUSTOM_OP_IMPL(deconv2d_bp, 3, 2, false, 0, 9) {
  return runLayerGradient(block, {block, 2, LayerKind::Transposed});
}

DECLARE_SHAPE_FN(deconv2d_bp) {
  return layerGradientShapes(block, {block, 2, LayerKind::Transposed});
}

DECLARE_TYPES(deconv2d_bp) {
  allowAnyFloats(getOpDescriptor());
}

DESCRIBE_OP(deconv2d_bp) {
  op.summary("The gradients of deconv2d.");
  describeLayerGradient(op);
  describeLayerArguments(op, 2);
}

}  // namespace sd::ops
