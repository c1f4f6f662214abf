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

CUSTOM_OP_IMPL(conv3dnew, 2, 1, false, 0, 13) {
  return runLayer(block, conv3dArguments(block));
}

DECLARE_SHAPE_FN(conv3dnew) {
  return layerShape(block, conv3dArguments(block), block.input(0).ordering());
}

DECLARE_TYPES(conv3dnew) {
  allowAnyFloats(getOpDescriptor());
}

DESCRIBE_OP(conv3dnew) {
  op.summary("As conv2d along three axes, without causal padding: x is NCDHW or NDHWC.");
  describeLayer(op);
  describeLayerArguments(op, 3);
  op.gradient("conv3dnew_bp").tensorflow("Conv3D");
}

CUSTOM_OP_IMPL(conv3dnew_bp, 3, 2, false, 0, 13) {
  return runLayerGradient(block, conv3dArguments(block));
}

DECLARE_SHAPE_FN(conv3dnew_bp) {
  return layerGradientShapes(block, conv3dArguments(block));
}

DECLARE_TYPES(conv3dnew_bp) {
  allowAnyFloats(getOpDescriptor());
}

DESCRIBE_OP(conv3dnew_bp) {
  op.summary("The gradients of conv3dnew.");
  describeLayerGradient(op);
  describeLayerArguments(op, 3);
}

}  // namespace sd::ops
