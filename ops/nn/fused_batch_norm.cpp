#include <algorithm>
#include <cmath>
#include <optional>

#include "formulas/arithmetic.h"
#include "formulas/comparisons.h"
#include "kernels/elementwise/map.h"
#include "kernels/elementwise/predicates.h"
#include "kernels/reducing/moments.h"
#include "ops/common/checks.h"
#include "ops/common/dtype_rules.h"
#include "ops/nn/batch_normaliser.h"

namespace sd::ops {
namespace {

constexpr double kUsualFusedEpsilon = 0.001;
constexpr double kLeastFusedEpsilon = 1.001e-5;

class FusedNormCall {
 public:
  /// `arrays` counts the inputs other than an incoming gradient.
  FusedNormCall(const Context& block, int arrays)
      : block_(block), x_(block.input(0)), channels_(channelsOf(block)) {
    channels_.check("scale", block.input(1));
    channels_.check("offset", block.input(2));
    if (isTraining()) return;

    require(arrays >= 5, "mean and variance are needed unless is_training");
    channels_.check("mean", block.input(3));
    channels_.check("variance", block.input(4));
  }

  bool isTraining() const { return block_.intArg(1) != 0; }

  /// When training, this measures the batch.
  BatchNormaliser normaliser() {
    if (isTraining()) {
      const Shape perChannel(computeType(x_.dataType()), block_.input(1).dims());
      batchMean_ = NDArray::uninitialized(perChannel);
      batchVariance_ = NDArray::uninitialized(perChannel);
      kernels::moments(x_, channels_.otherAxes(), {}, batchVariance_, &batchMean_);
      if (hasHugeVariance()) remeasureInUnits();
    }

    const double epsilon = std::max(block_.floatArg(0, kUsualFusedEpsilon), kLeastFusedEpsilon);
    return {.x = units_ ? scaledX_ : x_,
            .channels = channels_,
            .mean = isTraining() ? batchMean_ : block_.input(3),
            .variance = isTraining() ? batchVariance_ : block_.input(4),
            .gamma = &block_.input(1),
            .beta = &block_.input(2),
            .epsilon = roundedTo(FLOAT32, epsilon)};
  }

  /// What normaliser() measured, with the variance unbiased.
  void reportStatistics(const NDArray& mean, const NDArray& variance) const {
    if (!isTraining()) {
      mean.nullify();
      variance.nullify();
      return;
    }

    if (units_) {
      // The variance is in units squared.
      const NDArray units = views::reshape(*units_, batchMean_.dims());
      kernels::map(formula::multiply, {batchMean_, units}, {batchMean_});
      kernels::map(formula::multiply, {batchVariance_, units}, {batchVariance_});
      kernels::map(formula::multiply, {batchVariance_, units}, {batchVariance_});
    }

    const auto count = static_cast<double>(lengthAlong(x_.dims(), channels_.otherAxes()));
    mean.assign(batchMean_);
    kernels::map(formula::scale, {batchVariance_}, {variance}, {count / std::max(count - 1, 1.0)});
  }

  /// Turns the gradient for the x of normaliser() into that for the call's own.
  void undoUnits(const NDArray& gradX) const {
    if (units_) kernels::map(formula::quotient, {gradX, *units_}, {gradX}, {}, DOUBLE);
  }

 private:
  /// The gradient takes the variance to the power of -3/2, which must stay in range too.
  bool hasHugeVariance() const {
    const kernels::Literal limit(x_.dataType() == DOUBLE ? 0x1p500 : 0x1p60);
    return kernels::anyOf(formula::less,
                          {views::broadcast(limit, batchVariance_.dims()), batchVariance_});
  }

  /// Divides each such channel by a power of two, its unit, leaving its variance far above epsilon.
  void remeasureInUnits() {
    constexpr int kExponentOfSpread = 28;
    const AxisSet batch = channels_.otherAxes();
    units_ = NDArray::uninitialized(Shape(DOUBLE, reducedDims(x_.dims(), batch, true)));
    kernels::moments(x_, batch, {.isRooted = true}, *units_);
    for (double& unit : std::span(units_->data<double>(), units_->lengthOf())) {
      const int exponent = std::isnormal(unit) ? std::ilogb(unit) : 0;
      unit = std::ldexp(1.0, std::max(exponent - kExponentOfSpread, 0));
    }

    scaledX_ = kernels::mapped(formula::quotient, {x_, *units_});
    kernels::moments(scaledX_, batch, {}, batchVariance_, &batchMean_);
  }

  static Channels channelsOf(const Context& block) {
    requireRank("x", block.input(0), 4);
    return Channels::firstOrLast(block.input(0), block.intArg(0) != 0);
  }

  const Context& block_;
  const NDArray& x_;
  Channels channels_;
  NDArray batchMean_;
  NDArray batchVariance_;
  std::optional<NDArray> units_;
  NDArray scaledX_;
};

OpDescription& describeFusedNormCall(OpDescription& op) {
  op.input("x").shaped("[N, H, W, C] or [N, C, H, W]").input("scale").shaped("[C]");
  op.input("offset").shaped("[C]").optionalInput("mean").optionalInput("variance");
  op.floatArg("epsilon", kUsualFusedEpsilon).intArg("data_format").about("0 for NHWC, 1 for NCHW");
  return op.intArg("is_training").about("whether to measure x, in place of mean and variance");
}

}  // namespace

CUSTOM_OP_IMPL(fused_batch_norm, 3, 3, false, 0, 2) {
  FusedNormCall call(block, block.width());
  call.normaliser().apply(block.output(0));
  call.reportStatistics(block.output(1), block.output(2));
  return Status::OK;
}

DECLARE_SHAPE_FN(fused_batch_norm) {
  const FusedNormCall call(block, block.width());
  const Shape& scale = block.input(1).shape();
  return block.outputShapes(block.input(0).shape(), scale, scale);
}

DECLARE_TYPES(fused_batch_norm) {
  getOpDescriptor()->setAllowedInputTypes({ALL_FLOATS})->setAllowedOutputTypes({ALL_FLOATS});
}

DESCRIBE_OP(fused_batch_norm) {
  op.summary("Batch normalisation of images. The batch's statistics are 0 unless is_training.");
  describeFusedNormCall(op).output("y").shaped("like x");
  op.output("batch_mean").shaped("like scale").output("batch_variance").shaped("like scale");
  op.gradient("fused_batch_norm_bp").tensorflow("FusedBatchNorm");
  op.tensorflow("FusedBatchNormV2").tensorflow("FusedBatchNormV3");
}

CUSTOM_OP_IMPL(fused_batch_norm_bp, 4, 3, false, 0, 2) {
  using enum BatchNormaliser::Statistics;
  const int arrays = block.width() - 1;
  FusedNormCall call(block, arrays);
  const bool isTraining = call.isTraining();

  call.normaliser().differentiate(block.input(arrays), isTraining ? OfBatch : Independent,
                                  {.x = block.output(0),
                                   .mean = isTraining ? nullptr : &block.output(3),
                                   .variance = isTraining ? nullptr : &block.output(4),
                                   .gamma = &block.output(1),
                                   .beta = &block.output(2)});
  call.undoUnits(block.output(0));
  for (int k = 3; isTraining && k < arrays; ++k) block.output(k).nullify();
  return Status::OK;
}

DECLARE_SHAPE_FN(fused_batch_norm_bp) {
  const int arrays = block.width() - 1;
  require(arrays >= 3 && arrays <= 5, "4 to 6 inputs are needed, got {}", block.width());
  const FusedNormCall call(block, arrays);
  requireShapeLike("grad", block.input(arrays), "x", block.input(0));

  ShapeList* shapes = block.outputShapes();
  for (int k = 0; k < arrays; ++k) shapes->borrow(block.input(k).shape());
  return shapes;
}

DECLARE_TYPES(fused_batch_norm_bp) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(fused_batch_norm_bp) {
  op.summary("The gradients of fused_batch_norm's output y.");
  describeFusedNormCall(op).input("grad").output("grad_x").output("grad_scale");
  op.output("grad_offset").optionalOutput("grad_mean").optionalOutput("grad_variance");
}

}  // namespace sd::ops
