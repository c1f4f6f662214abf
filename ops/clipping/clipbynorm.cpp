// Clipping each slice by its norm, or by its norm over its number of elements.
#include "formulas/arithmetic.h"
#include "formulas/clipping.h"
#include "kernels/elementwise/map.h"
#include "kernels/reducing/reduce.h"
#include "kernels/reducing/rescaling.h"
#include "ndops/op.h"
#include "ops/common/checks.h"

namespace sd::ops {
namespace {

enum class Measure { Norm, AverageNorm };

struct NormClip {
  /// The limit is input `limitInput` or float argument 0; for the average norm the input wins.
  NormClip(const Context& block, Measure measure, int limitInput) {
    const NDArray& x = block.input(0);
    axes = AxisSet::ofOrAll(block.intArgs(), x.rankOf() > 0 ? x.rankOf() : 1);
    divisor = measure == Measure::Norm ? 1 : static_cast<double>(lengthAlong(x.dims(), axes));

    const bool usesInput =
        block.width() > limitInput && (measure == Measure::AverageNorm || block.numT() == 0);
    require(usesInput || block.numT() > 0,
            "clip_norm is needed, as a float argument or as input {}", limitInput);
    limit = roundedTo(block.output(0).dataType(),
                      usesInput ? block.input(limitInput).e<double>(0) : block.floatArg(0));
  }

  AxisSet axes;
  double divisor;
  double limit;
};

Status clipSlices(Context& block, Measure measure) {
  const NormClip clip(block, measure, 1);
  const NDArray& x = block.input(0);
  const NDArray& y = block.output(0);

  const kernels::ScaledSlices slices(x, clip.axes, x.dataType());
  if (slices.units) {
    kernels::map(formula::clipInUnits, {x, slices.totals, *slices.units}, {y},
                 {clip.limit, clip.divisor}, DOUBLE);
  } else {
    const NDArray& factors = slices.totals;
    kernels::map(formula::clipFactor, {factors}, {factors}, {clip.limit, clip.divisor});
    kernels::map(formula::multiply, {x, factors}, {y});
  }
  return Status::OK;
}

Status clipSlicesGradient(Context& block, Measure measure) {
  const NormClip clip(block, measure, 2);
  const NDArray& g = block.input(1);
  const NDArray& gradX = block.output(0);

  const kernels::ScaledSlices x(block.input(0), clip.axes, g.dataType());
  const NDArray products = x.totals.ulike();
  kernels::reduce(kernels::Fold::Sum, formula::multiply, {g, x.values}, clip.axes, products);
  if (x.units) {
    kernels::map(formula::clipInUnitsGradient, {x.values, g, x.totals, products, *x.units}, {gradX},
                 {clip.limit, clip.divisor}, x.type());
  } else {
    kernels::map(formula::clipByNormGradient, {x.values, g, x.totals, products}, {gradX},
                 {clip.limit, clip.divisor}, x.type());
  }
  return Status::OK;
}

ShapeList* clipGradientShape(Context& block) {
  requireShapeLike("grad", block.input(1), "x", block.input(0));
  return block.outputShapes(block.input(1).shape());
}

void allowClipTypes(OpDescriptor* op) {
  op->setAllowedInputTypes({ALL_NUMBERS})->setAllowedInputTypes(0, {ALL_FLOATS})->setSameMode(true);
}

void allowClipGradientTypes(OpDescriptor* op) {
  op->setAllowedInputTypes({ALL_NUMBERS})
      ->setAllowedInputTypes(1, {ALL_FLOATS})
      ->setAllowedOutputTypes({ALL_FLOATS});
}

void describeClipArguments(OpDescription& op) {
  op.optionalFloatArg("clip_norm").about("needed unless clip_norm_input is given");
  op.intArgs("axes").about("those that a slice spans; all by default");
}

void describeClip(OpDescription& op) {
  describeClipArguments(op.input("x").optionalInput("clip_norm_input").output("y"));
}

void describeClipGradient(OpDescription& op) {
  op.input("x").input("grad").optionalInput("clip_norm_input");
  describeClipArguments(op.output("grad_x").typed("like grad"));
}

}  // namespace

CONFIGURABLE_OP_IMPL(clipbynorm, 1, 1, true, -2, 0) {
  return clipSlices(block, Measure::Norm);
}

DECLARE_TYPES(clipbynorm) {
  allowClipTypes(getOpDescriptor());
}

DESCRIBE_OP(clipbynorm) {
  op.summary("Scales down each slice over the axes whose Euclidean norm exceeds clip_norm.");
  describeClip(op.gradient("clipbynorm_bp"));
}

CUSTOM_OP_IMPL(clipbynorm_bp, 2, 1, false, -2, 0) {
  return clipSlicesGradient(block, Measure::Norm);
}

DECLARE_SHAPE_FN(clipbynorm_bp) {
  return clipGradientShape(block);
}

DECLARE_TYPES(clipbynorm_bp) {
  allowClipGradientTypes(getOpDescriptor());
}

DESCRIBE_OP(clipbynorm_bp) {
  describeClipGradient(op.summary("The gradient of clipbynorm."));
}

CONFIGURABLE_OP_IMPL(clipbyavgnorm, -1, 1, true, -2, 0) {
  return clipSlices(block, Measure::AverageNorm);
}

DECLARE_TYPES(clipbyavgnorm) {
  allowClipTypes(getOpDescriptor());
}

DESCRIBE_OP(clipbyavgnorm) {
  op.summary("As clipbynorm, for the norm divided by the slice's number of elements.");
  describeClip(op.gradient("clipbyavgnorm_bp"));
}

CUSTOM_OP_IMPL(clipbyavgnorm_bp, -2, 1, false, -2, 0) {
  return clipSlicesGradient(block, Measure::AverageNorm);
}

DECLARE_SHAPE_FN(clipbyavgnorm_bp) {
  return clipGradientShape(block);
}

DECLARE_TYPES(clipbyavgnorm_bp) {
  allowClipGradientTypes(getOpDescriptor());
}

DESCRIBE_OP(clipbyavgnorm_bp) {
  describeClipGradient(op.summary("The gradient of clipbyavgnorm."));
}

}  // namespace sd::ops
