#include "ops/convolution/layer.h"

namespace sd::ops {
namespace {

LayerArguments deconv3dGradientArguments(const Context& block) {
  LayerArguments arguments(block, 3, LayerKind::Transposed);
  require(arguments.window.mode < 2, "padding_mode must be 0 or 1, got {}", arguments.window.mode);
  return arguments;
}

}  // namespace

CUSTOM_OP_IMPL(deconv3d, 2, 1, false, 0, 13) {
  return runLayer(block, {block, 3, LayerKind::Transposed});
}

DECLARE_SHAPE_FN(deconv3d) {
  return layerShape(block, {block, 3, LayerKind::Transposed}, block.input(0).ordering());
}

DECLARE_TYPES(deconv3d) {
  allowAnyFloats(getOpDescriptor());
}

DESCRIBE_OP(deconv3d) {
  op.summary("As deconv2d along three axes: x is NCDHW or NDHWC.");
  describeLayer(op);
  describeLayerArguments(op, 3);
  op.gradient("deconv3d_bp");
}

CUSTOM_OP_IMPL(deconv3d_bp, 3, 2, false, 0, 13) {
  return runLayerGradient(block, deconv3dGradientArguments(block));
}

DECLARE_SHAPE_FN(deconv3d_bp) {
  return layerGradientShapes(block, deconv3dGradientArguments(block));
}

DECLARE_TYPES(deconv3d_bp) {
  allowAnyFloats(getOpDescriptor());
}

DESCRIBE_OP(deconv3d_bp) {
  op.summary("The gradients of deconv3d.");
  describeLayerGradient(op);
  describeLayerArguments(op, 3);
}

}  // namespace sd::ops
