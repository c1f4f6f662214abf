#include "ops/convolution/layer.h"

namespace sd::ops {

CUSTOM_OP_IMPL(pointwise_conv2d, 2, 1, false, 0, 0) {
  return runLayer(block, LayerArguments::pointwise(block, 0));
}

DECLARE_SHAPE_FN(pointwise_conv2d) {
  return layerShape(block, LayerArguments::pointwise(block, 0), block.input(0).ordering());
}

DECLARE_TYPES(pointwise_conv2d) {
  allowAnyFloats(getOpDescriptor());
}

DESCRIBE_OP(pointwise_conv2d) {
  op.summary("Mixes the channels of each pixel: conv2d with a 1x1 kernel.");
  describeLayer(op);
  op.intArg("data_format", 0).intArg("weights_format", 0);
  op.gradient("pointwise_conv2d_bp");
}

CUSTOM_OP_IMPL(pointwise_conv2d_bp, 3, 2, false, 0, 0) {
  return runLayerGradient(block, LayerArguments::pointwise(block, 0));
}

DECLARE_SHAPE_FN(pointwise_conv2d_bp) {
  return layerGradientShapes(block, LayerArguments::pointwise(block, 0));
}

DECLARE_TYPES(pointwise_conv2d_bp) {
  allowAnyFloats(getOpDescriptor());
}

DESCRIBE_OP(pointwise_conv2d_bp) {
  op.summary("The gradients of pointwise_conv2d.");
  describeLayerGradient(op);
  op.intArg("data_format", 0).intArg("weights_format", 0);
}

}  // namespace sd::ops
