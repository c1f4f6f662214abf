// Normalising by the mean and variance over some axes: layer_norm, and standardize, its bare form.
#include <algorithm>

#include "kernels/layers/normalisation.h"
#include "kernels/moving/dense.h"
#include "kernels/reducing/reduce.h"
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
  op.input("x").input("gain").shaped("[C]").optionalInput("bias").shaped("[C]");
  op.floatArg("epsilon", 0).intArgs("axes").optionalBoolArg("channels_first");
  return op.about("by default true, unless the axes hold -1 but not 1 and gain fits the last axis");
}

/// From input 1 if `areInput`, else from the integer arguments.
AxisSet standardizedAxes(const Context& block, bool areInput) {
  if (areInput) {
    const DataType type = block.input(1).dataType();
    require(isInteger(type), "the axes must be int32 or int64, got {}", type);
  }
  const Dims axes = areInput ? kernels::readDims(block.input(1)) : Dims(block.intArgs());
  require(!axes.empty(), "at least one axis is needed");
  return AxisSet::of(axes, block.input(0).rankOf());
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
  op.summary("(x - mean) / sqrt(variance + epsilon) * gain + bias, with statistics over the axes.");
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

CONFIGURABLE_OP_IMPL(standardize, 1, 1, true, 0, -2) {
  kernels::standardize(block.input(0), standardizedAxes(block, block.width() > 1), block.output(0));
  return Status::OK;
}

DECLARE_TYPES(standardize) {
  allowFloats(getOpDescriptor());
  getOpDescriptor()->setAllowedInputTypes(1, {ALL_INDICES});
}

DESCRIBE_OP(standardize) {
  op.summary("(x - mean) / standard deviation over the axes, with no epsilon; NaN becomes 0.");
  op.input("x").optionalInput("axes_input").indices().output("y").intArgs("axes");
  op.gradient("standardize_bp");
}

CUSTOM_OP_IMPL(standardize_bp, 2, 1, false, 0, -2) {
  kernels::standardizeGradient(block.input(0), block.input(block.width() - 1),
                               standardizedAxes(block, block.width() > 2), block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(standardize_bp) {
  const NDArray& grad = block.input(std::max(block.width() - 1, 1));
  require(isFloat(grad.dataType()), "grad must be a float array, got {}", grad.dataType());
  requireShapeLike("grad", grad, "x", block.input(0));
  return block.outputShapes(block.input(0).shape());
}

DECLARE_TYPES(standardize_bp) {
  allowFloats(getOpDescriptor());
  getOpDescriptor()->setAllowedInputTypes(1, {ALL_FLOATS, ALL_INDICES});
}

DESCRIBE_OP(standardize_bp) {
  op.summary("The gradient of standardize.");
  op.input("x").optionalInput("axes_input").indices().input("grad");
  op.output("grad_x").intArgs("axes");
}

}  // namespace sd::ops
