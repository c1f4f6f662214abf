#include <algorithm>

#include "kernels/elementwise/map.h"
#include "kernels/layers/normalisation.h"
#include "kernels/reducing/reduce.h"
#include "ndops/op.h"
#include "ops/common/checks.h"
#include "ops/common/dtype_rules.h"
#include "ops/nn/channels.h"

namespace sd::ops {
namespace {

/// libnd4j's default is axis 1. But a call that normalises axis -1 and not axis 1 is written as for
/// PyTorch, and means its gain for that axis if it fits there.
bool areChannelsFirst(const Context& block, AxisSet axes) {
  if (block.numB() > 0) return block.boolArg(0, true);

  const NDArray& x = block.input(0);
  const bool namesLastAxis = std::ranges::count(block.intArgs(), -1) > 0;
  return !namesLastAxis || axes.contains(1) || block.input(1).lengthOf() != x.sizeAt(-1);
}

struct LayerNormCall {
  /// `arrays` counts the inputs other than an incoming gradient.
  LayerNormCall(const Context& block, int arrays)
      : x(block.input(0)),
        gain(block.input(1)),
        bias(arrays > 2 ? &block.input(2) : nullptr),
        axes(AxisSet::of(block.intArgs(), x.rankOf())),
        channels(Channels::firstOrLast(x, areChannelsFirst(block, axes))),
        epsilon(block.floatArg(0, 0)) {
    require(epsilon >= 0, "epsilon must not be negative, got {}", epsilon);
    channels.check("gain", gain);
    if (bias != nullptr) channels.check("bias", *bias);
  }

  NDArray stretched(const NDArray& parameter) const {
    return views::broadcast(channels.aligned(parameter), x.dims());
  }

  const NDArray& x;
  const NDArray& gain;
  const NDArray* bias;
  AxisSet axes;
  Channels channels;
  double epsilon;
};

OpDescription& describeLayerNormCall(OpDescription& op) {
  op.input("x").input("gain").optionalInput("bias");
  return op.floatArg("epsilon", 0).intArgs("axes").optionalBoolArg("channels_first");
}

}  // namespace

CONFIGURABLE_OP_IMPL(layer_norm, 2, 1, false, 0, -1) {
  const LayerNormCall call(block, block.width());
  const NDArray bias = call.bias != nullptr
                           ? call.stretched(*call.bias)
                           : views::broadcast(NDArray::scalar(0, call.x.dataType()), call.x.dims());
  kernels::layerNorm(call.x, call.stretched(call.gain), bias, call.axes, call.epsilon,
                     block.output(0));
  return Status::OK;
}

DECLARE_TYPES(layer_norm) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(layer_norm) {
  op.summary(
      "(x - mean) / sqrt(variance + epsilon) * gain + bias, with the statistics over the axes. "
      "gain and bias lie along axis 1 if channels_first, else along the last. Left out, it is "
      "true, unless the axes hold -1 but not 1 and gain fits the last axis.");
  describeLayerNormCall(op).output("y").gradient("layer_norm_bp");
}

CUSTOM_OP_IMPL(layer_norm_bp, 3, -1, false, 0, -1) {
  const LayerNormCall call(block, block.width() - 1);
  const NDArray& g = block.input(block.width() - 1);
  const NDArray gainTerms =
      NDArray::uninitialized(call.x.shape().dense(computeType(call.x.dataType())));
  kernels::layerNormGradient(call.x, g, call.stretched(call.gain), call.axes, call.epsilon,
                             block.output(0), gainTerms);

  const AxisSet shared = call.channels.otherAxes();
  kernels::reduce(kernels::Fold::Sum, gainTerms, shared, block.output(1));
  if (call.bias != nullptr) kernels::reduce(kernels::Fold::Sum, g, shared, block.output(2));
  return Status::OK;
}

DECLARE_SHAPE_FN(layer_norm_bp) {
  require(block.width() == 3 || block.width() == 4, "3 or 4 inputs are needed, got {}",
          block.width());
  const LayerNormCall call(block, block.width() - 1);
  requireShapeLike("grad", block.input(block.width() - 1), "x", call.x);

  ShapeList* shapes = block.outputShapes(call.x.shape(), call.gain.shape());
  if (call.bias != nullptr) shapes->push_back(call.bias->shape());
  return shapes;
}

DECLARE_TYPES(layer_norm_bp) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(layer_norm_bp) {
  op.summary("The gradients of layer_norm.");
  describeLayerNormCall(op).input("grad");
  op.output("grad_x").output("grad_gain").optionalOutput("grad_bias");
}

}  // namespace sd::ops
