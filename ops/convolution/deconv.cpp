// Transposed convolutions.
#include "ops/convolution/layer.h"

namespace sd::ops {
namespace {

constexpr const char* kTransposedPadding =
    "0 cuts the pads off the result, 1 makes it stride times as large as x";

LayerArguments deconv3dGradientArguments(const Context& block) {
  LayerArguments arguments(block, 3, LayerKind::Transposed);
  require(arguments.window.mode < 2, "padding_mode must be 0 or 1, got {}", arguments.window.mode);
  return arguments;
}

}  // namespace

LAYER_OP_IMPL(deconv2d, 9, LayerArguments(block, 2, LayerKind::Transposed)) {
  op.summary("A transposed convolution from C channels to M.");
  describeLayer(op, 2, "[kH, kW, M, C], [C, M, kH, kW] or [C, kH, kW, M]");
  describeLayerArguments(op, 2, kTransposedPadding);
  op.gradient("deconv2d_bp").onnx("ConvTranspose");
}

LAYER_GRADIENT_OP_IMPL(deconv2d_bp, 9, LayerArguments(block, 2, LayerKind::Transposed)) {
  op.summary("The gradients of deconv2d.");
  describeLayerGradient(op);
  describeLayerArguments(op, 2, kTransposedPadding);
}

LAYER_OP_IMPL(deconv3d, 13, LayerArguments(block, 3, LayerKind::Transposed)) {
  op.summary("As deconv2d along three axes.").gradient("deconv3d_bp");
  describeLayer(op, 3, "[kD, kH, kW, M, C], [C, M, kD, kH, kW] or [C, kD, kH, kW, M]");
  describeLayerArguments(op, 3, kTransposedPadding);
}

LAYER_GRADIENT_OP_IMPL(deconv3d_bp, 13, deconv3dGradientArguments(block)) {
  op.summary("The gradients of deconv3d.");
  describeLayerGradient(op);
  describeLayerArguments(op, 3, kTransposedPadding);
}

}  // namespace sd::ops
