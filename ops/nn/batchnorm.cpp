#include "ops/common/checks.h"
#include "ops/common/dtype_rules.h"
#include "ops/nn/batch_normaliser.h"

namespace sd::ops {
namespace {

class BatchnormCall {
 public:
  BatchnormCall(Context& block, bool hasGrad)
      : block_(block),
        x_(block.input(0)),
        channels_(block.numI() > 2 ? Channels(x_, block.intArgs().from(2))
                                   : Channels::firstOrLast(x_, false)),
        hasGamma_(block.intArg(0) != 0),
        hasBeta_(block.intArg(1) != 0),
        arrays_(3 + (hasGamma_ ? 1 : 0) + (hasBeta_ ? 1 : 0)) {
    const int needed = arrays_ + (hasGrad ? 1 : 0);
    require(block.width() >= needed, "apply_scale {} and apply_offset {} need {} inputs, got {}",
            block.intArg(0), block.intArg(1), needed, block.width());

    const char* const names[] = {"x", "mean", "variance", hasGamma_ ? "gamma" : "beta", "beta"};
    for (int k = 1; k < arrays_; ++k) channels_.check(names[k], block.input(k));
    if (hasGrad) requireShapeLike("grad", grad(), "x", x_);
  }

  BatchNormaliser normaliser() const {
    return {.x = x_,
            .channels = channels_,
            .mean = block_.input(1),
            .variance = block_.input(2),
            .gamma = hasGamma_ ? &block_.input(3) : nullptr,
            .beta = hasBeta_ ? &block_.input(arrays_ - 1) : nullptr,
            .epsilon = block_.floatArg(0)};
  }

  ShapeList* gradientShapes() const {
    ShapeList* shapes = block_.outputShapes();
    for (int k = 0; k < arrays_; ++k) shapes->borrow(block_.input(k).shape());
    return shapes;
  }

  Status differentiate(BatchNormaliser::Statistics statistics) const {
    normaliser().differentiate(grad(), statistics,
                               {.x = block_.output(0),
                                .mean = &block_.output(1),
                                .variance = &block_.output(2),
                                .gamma = hasGamma_ ? &block_.output(3) : nullptr,
                                .beta = hasBeta_ ? &block_.output(arrays_ - 1) : nullptr});
    return Status::OK;
  }

 private:
  const NDArray& grad() const { return block_.input(block_.width() - 1); }

  Context& block_;
  const NDArray& x_;
  Channels channels_;
  bool hasGamma_;
  bool hasBeta_;

  /// x and its parameters.
  int arrays_;
};

OpDescription& describeBatchnormCall(OpDescription& op) {
  op.input("x").input("mean").shaped("[C], or for several axes x with 1 along the others");
  op.input("variance").shaped("like mean").floatArg("epsilon");
  op.optionalInput("gamma").shaped("like mean").optionalInput("beta").shaped("like mean");
  op.intArg("apply_scale").about("whether gamma is given");
  op.intArg("apply_offset").about("whether beta is given");
  return op.intArgs("axes").about("those of the channels; by default the last");
}

void describeBatchnormGradient(OpDescription& op) {
  describeBatchnormCall(op.keepsLayout()).input("grad").output("grad_x");
  op.output("grad_mean").output("grad_variance");
  op.optionalOutput("grad_gamma").optionalOutput("grad_beta");
}

}  // namespace

CUSTOM_OP_IMPL(batchnorm, 3, 1, false, 1, 2) {
  BatchnormCall(block, false).normaliser().apply(block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(batchnorm) {
  const BatchnormCall call(block, false);
  return block.outputShapes(block.input(0).shape());
}

DECLARE_TYPES(batchnorm) {
  allowFloats(getOpDescriptor()->setAliasSafe(true));
}

DESCRIBE_OP(batchnorm) {
  op.summary("(x - mean) / sqrt(variance + epsilon) * gamma + beta.");
  describeBatchnormCall(op).output("y").shaped("like x");
  op.gradient("batchnorm_exact_bp").onnx("BatchNormalization");
  op.keepsLayout();
}

CUSTOM_OP_IMPL(batchnorm_bp, 4, 3, false, 1, 2) {
  return BatchnormCall(block, true).differentiate(BatchNormaliser::Statistics::OfBatch);
}

DECLARE_SHAPE_FN(batchnorm_bp) {
  return BatchnormCall(block, true).gradientShapes();
}

DECLARE_TYPES(batchnorm_bp) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(batchnorm_bp) {
  op.summary("The gradients of batchnorm in training, where mean and variance are those of x.");
  describeBatchnormGradient(op);
}

CUSTOM_OP_IMPL(batchnorm_exact_bp, 4, 3, false, 1, 2) {
  return BatchnormCall(block, true).differentiate(BatchNormaliser::Statistics::Independent);
}

DECLARE_SHAPE_FN(batchnorm_exact_bp) {
  return BatchnormCall(block, true).gradientShapes();
}

DECLARE_TYPES(batchnorm_exact_bp) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(batchnorm_exact_bp) {
  op.summary("The gradients of batchnorm, with mean and variance as inputs like any other.");
  describeBatchnormGradient(op);
}

}  // namespace sd::ops
