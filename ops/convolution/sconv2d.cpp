#include <optional>

#include "ops/convolution/layer.h"

namespace sd::ops {
namespace {

/// A depthwise layer and perhaps a pointwise one. The last of them has the bias.
struct SeparableLayers {
  /// `first` is the index of depth_weights, which the optional inputs follow.
  SeparableLayers(const Context& block, int first)
      : x(block.input(0)),
        depthWeights(block.input(first)),
        pointWeights(pointWeightsAt(block, first + 1)),
        bias(block.optionalInput(first + (pointWeights != nullptr ? 2 : 1))),
        depthwise({block, 2, LayerKind::Depthwise}, x.dims(), depthWeights,
                  pointWeights != nullptr ? nullptr : bias, "depth_weights") {
    requireTypeLike("depth_weights", depthWeights, "x", x);
    if (pointWeights == nullptr) return;

    requireTypeLike("point_weights", *pointWeights, "x", x);
    pointwise.emplace(LayerArguments::pointwise(block, WindowArguments::countFor(2)),
                      depthwise.outputDims(), *pointWeights, bias, "point_weights");
  }

  /// A lone optional input is point_weights if it has rank 4, and otherwise the bias.
  static const NDArray* pointWeightsAt(const Context& block, int index) {
    const NDArray* input = block.optionalInput(index);
    const bool isBias = input != nullptr && block.width() == index + 1 && input->rankOf() != 4;
    return isBias ? nullptr : input;
  }

  const ConvolutionLayer& last() const { return pointwise ? *pointwise : depthwise; }

  /// Memory for what passes between the two layers.
  NDArray between() const {
    return NDArray::uninitialized(Shape(computeType(x.dataType()), depthwise.outputDims()));
  }

  NDArray filtered() const {
    NDArray result = between();
    depthwise.forward(x, result);
    return result;
  }

  const NDArray& x;
  const NDArray& depthWeights;
  const NDArray* pointWeights;
  const NDArray* bias;
  ConvolutionLayer depthwise;
  std::optional<ConvolutionLayer> pointwise;
};

}  // namespace

CUSTOM_OP_IMPL(sconv2d, 2, 1, false, 0, 9) {
  const SeparableLayers layers(block, 1);
  layers.last().forward(layers.pointwise ? layers.filtered() : layers.x.view(), block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(sconv2d) {
  const SeparableLayers layers(block, 1);
  return block.outputShapes(
      Shape(layers.x.dataType(), layers.last().outputDims(), layers.x.ordering()));
}

DECLARE_TYPES(sconv2d) {
  allowAnyFloats(getOpDescriptor());
}

DESCRIBE_OP(sconv2d) {
  op.summary(
      "A separable convolution: depthwise_conv2d, then pointwise_conv2d if point_weights are "
      "given, then the bias.");
  op.input("x").shaped(ImageShapes::of(2).input).input("depth_weights").shaped(kDepthwiseWeights);
  op.optionalInput("point_weights").shaped("[1, 1, C m, M], [M, C m, 1, 1] or [M, 1, 1, C m]");
  op.optionalInput("bias").shaped("M elements");
  op.output("y").shaped(ImageShapes::of(2).convolved).gradient("sconv2d_bp");
  describeLayerArguments(op, 2);
}

CUSTOM_OP_IMPL(sconv2d_bp, 3, 2, false, 0, 9) {
  const SeparableLayers layers(block, 2);
  const NDArray& g = block.input(1);
  const NDArray* dbias = layers.bias != nullptr ? &block.output(layers.pointwise ? 3 : 2) : nullptr;

  if (layers.pointwise) {
    const NDArray dFiltered = layers.between();
    layers.pointwise->backward(layers.filtered(), g, dFiltered, block.output(2), dbias);
    layers.depthwise.backward(layers.x, dFiltered, block.output(0), block.output(1), nullptr);
  } else {
    layers.depthwise.backward(layers.x, g, block.output(0), block.output(1), dbias);
  }
  return Status::OK;
}

DECLARE_SHAPE_FN(sconv2d_bp) {
  const SeparableLayers layers(block, 2);
  layers.last().checkOutput(block.input(1));

  ShapeList* shapes = block.outputShapes(layers.x.shape(), layers.depthWeights.shape());
  for (const NDArray* input : {layers.pointWeights, layers.bias}) {
    if (input != nullptr) shapes->push_back(input->shape().dense(layers.x.dataType()));
  }
  return shapes;
}

DECLARE_TYPES(sconv2d_bp) {
  allowAnyFloats(getOpDescriptor());
}

DESCRIBE_OP(sconv2d_bp) {
  op.summary("The gradients of sconv2d.");
  op.input("x").input("grad").input("depth_weights");
  op.optionalInput("point_weights").optionalInput("bias");
  op.output("grad_x").output("grad_depth_weights");
  op.optionalOutput("grad_point_weights").optionalOutput("grad_bias").typed("like x");
  describeLayerArguments(op, 2);
}

}  // namespace sd::ops
