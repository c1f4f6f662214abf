#include "ops/convolution/layer.h"

namespace sd::ops {

CUSTOM_OP_IMPL(conv1d, 2, 1, false, 0, 5) {
  return runLayer(block, {block, 1, LayerKind::Plain});
}

DECLARE_SHAPE_FN(conv1d) {
  return layerShape(block, {block, 1, LayerKind::Plain}, block.input(1).ordering());
}

DECLARE_TYPES(conv1d) {
  allowAnyFloats(getOpDescriptor());
}

DESCRIBE_OP(conv1d) {
  op.summary(
      "As conv2d along one axis: x is NCW or NWC, and w is [k, C, M], [M, C, k] or [M, k, C].");
  describeLayer(op);
  describeLayerArguments(op, 1);
  op.gradient("conv1d_bp");
}

CUSTOM_OP_IMPL(conv1d_bp, 3, 2, false, 0, 5) {
  return runLayerGradient(block, {block, 1, LayerKind::Plain});
}

DECLARE_SHAPE_FN(conv1d_bp) {
  return layerGradientShapes(block, {block, 1, LayerKind::Plain});
}

DECLARE_TYPES(conv1d_bp) {
  allowAnyFloats(getOpDescriptor());
}

DESCRIBE_OP(conv1d_bp) {
  op.summary("The gradients of conv1d.");
  describeLayerGradient(op);
  describeLayerArguments(op, 1);
}

}  // namespace sd::ops
