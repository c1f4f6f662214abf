// Normalising over the last axes, from one axis on: layer_normalization and rms_norm.
#include "formulas/batch_norm.h"
#include "kernels/layers/normalisation.h"
#include "kernels/layers/rms_norm.h"
#include "kernels/reducing/moments.h"
#include "kernels/reducing/statistics.h"
#include "ops/common/checks.h"
#include "ops/common/dtype_rules.h"
#include "ops/nn/parameters.h"

namespace sd::ops {
namespace {

struct TrailingNormCall {
  /// `arrays` counts the inputs other than an incoming gradient.
  TrailingNormCall(const Context& block, int arrays)
      : x(block.input(0)),
        bias(arrays > 2 ? &block.input(2) : nullptr),
        epsilon(block.floatArg(0, 1e-5)),
        givesStatistics(block.boolArg(0, false)) {
    require(epsilon >= 0, "epsilon must not be negative, got {}", epsilon);
    for (int axis = normalizeAxis(block.intArg(0, -1), x.rankOf()); axis < x.rankOf(); ++axis) {
      axes.insert(axis);
    }

    requireParameterFor("gain", block.input(1), x.dims());
    if (bias != nullptr) requireParameterFor("bias", *bias, x.dims());
    gain = views::broadcast(block.input(1), x.dims());
  }

  Shape statisticShape() const {
    return {computeType(x.dataType()), reducedDims(x.dims(), axes, true)};
  }

  /// Those of y, and of so many statistics if they are asked for.
  ShapeList* outputShapes(Context& block, int statistics) const {
    ShapeList* shapes = block.outputShapes(Shape(x.dataType(), x.dims()));
    for (int k = 0; givesStatistics && k < statistics; ++k) shapes->push_back(statisticShape());
    return shapes;
  }

  /// 1 / sqrt(spread + epsilon).
  void writeInverseRoot(const NDArray& spread, const NDArray& target) const {
    kernels::map(formula::batchNormScale, {spread, kernels::Literal(1)}, {target}, {epsilon});
  }

  NDArray roomForGainTerms() const {
    return NDArray::uninitialized(x.shape().dense(computeType(x.dataType())));
  }

  const NDArray& x;
  NDArray gain;
  const NDArray* bias;
  double epsilon;
  bool givesStatistics;
  AxisSet axes;
};

OpDescription& describeTrailingNorm(OpDescription& op) {
  op.floatArg("epsilon", 1e-5).intArg("axis", -1).about("the first axis that is normalised");
  op.boolArg("with_statistics", false).about("asks for the other outputs, which have no gradient");
  return op.input("x").input("gain").shaped("any that broadcasts to x");
}

OpDescription& describeLayerNormalization(OpDescription& op) {
  return describeTrailingNorm(op).optionalInput("bias").shaped("any that broadcasts to x");
}

OpDescription& describeStatistic(OpDescription& op, const char* name) {
  op.optionalOutput(name).shaped("x with 1 along the normalised axes");
  return op.typed("that of x, or float32");
}

}  // namespace

CUSTOM_OP_IMPL(layer_normalization, 2, -1, false, 0, 0) {
  const TrailingNormCall call(block, block.width());
  const NDArray bias =
      call.bias != nullptr ? call.bias->view() : NDArray::scalar(0, call.x.dataType());
  kernels::layerNorm(call.x, call.gain, views::broadcast(bias, call.x.dims()), call.axes,
                     call.epsilon, block.output(0));

  if (call.givesStatistics) {
    const NDArray variance = NDArray::uninitialized(call.statisticShape());
    kernels::moments(call.x, call.axes, {}, variance, &block.output(1));
    call.writeInverseRoot(variance, block.output(2));
  }
  return Status::OK;
}

DECLARE_SHAPE_FN(layer_normalization) {
  return TrailingNormCall(block, block.width()).outputShapes(block, 2);
}

DECLARE_TYPES(layer_normalization) {
  allowAnyFloats(getOpDescriptor());
}

DESCRIBE_OP(layer_normalization) {
  op.summary("(x - mean) / sqrt(variance + epsilon) * gain + bias, over the last axes.");
  describeLayerNormalization(op).output("y").shaped("like x");
  describeStatistic(describeStatistic(op, "mean"), "inverse_deviation");
  op.gradient("layer_normalization_bp").onnx("LayerNormalization");
}

CUSTOM_OP_IMPL(layer_normalization_bp, 3, -1, false, 0, 0) {
  const TrailingNormCall call(block, block.width() - 1);
  const NDArray& g = block.input(block.width() - 1);
  const NDArray gainTerms = call.roomForGainTerms();
  kernels::layerNormGradient(call.x, g, call.gain, call.axes, call.epsilon, block.output(0),
                             gainTerms);

  sumForParameter(gainTerms, block.output(1));
  if (call.bias != nullptr) sumForParameter(g, block.output(2));
  return Status::OK;
}

DECLARE_SHAPE_FN(layer_normalization_bp) {
  const TrailingNormCall call(block, block.width() - 1);
  requireShapeLike("grad", block.input(block.width() - 1), "x", call.x);
  return gradientShapes(block, 3);
}

DECLARE_TYPES(layer_normalization_bp) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(layer_normalization_bp) {
  op.summary("The gradients of layer_normalization.");
  describeLayerNormalization(op).input("grad");
  op.output("grad_x").output("grad_gain").optionalOutput("grad_bias");
}

CUSTOM_OP_IMPL(rms_norm, 2, -1, false, 0, 0) {
  const TrailingNormCall call(block, 2);
  kernels::rmsNorm(call.x, call.gain, call.axes, call.epsilon, block.output(0));

  if (call.givesStatistics) {
    constexpr kernels::Statistic kMeanSquare = {kernels::Fold::SumOfSquares, nullptr,
                                                &formula::meanOfTotal};
    call.writeInverseRoot(kernels::measured(kMeanSquare, {call.x}, call.axes, call.x.dataType()),
                          block.output(1));
  }
  return Status::OK;
}

DECLARE_SHAPE_FN(rms_norm) {
  return TrailingNormCall(block, 2).outputShapes(block, 1);
}

DECLARE_TYPES(rms_norm) {
  allowAnyFloats(getOpDescriptor());
}

DESCRIBE_OP(rms_norm) {
  op.summary("x / sqrt(mean(x * x) + epsilon) * gain, with the mean over the last axes.");
  describeStatistic(describeTrailingNorm(op).output("y").shaped("like x"), "inverse_rms");
  op.gradient("rms_norm_bp").onnx("RMSNormalization");
}

CUSTOM_OP_IMPL(rms_norm_bp, 3, 2, false, 0, 0) {
  const TrailingNormCall call(block, 2);
  const NDArray gainTerms = call.roomForGainTerms();
  kernels::rmsNormGradient(call.x, block.input(2), call.gain, call.axes, call.epsilon,
                           block.output(0), gainTerms);
  sumForParameter(gainTerms, block.output(1));
  return Status::OK;
}

DECLARE_SHAPE_FN(rms_norm_bp) {
  requireShapeLike("grad", block.input(2), "x", TrailingNormCall(block, 2).x);
  return gradientShapes(block, 2);
}

DECLARE_TYPES(rms_norm_bp) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(rms_norm_bp) {
  op.summary("The gradients of rms_norm.");
  describeTrailingNorm(op).input("grad").output("grad_x").output("grad_gain");
}

}  // namespace sd::ops
