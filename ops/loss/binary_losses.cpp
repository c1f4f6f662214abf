// The weighted losses of a choice between two classes.
#include "formulas/losses.h"
#include "ops/loss/weighted_loss_ops.h"

namespace sd::ops {
namespace {

struct HingeLoss final : ElementwiseLoss {
  static constexpr LossTraits kTraits = {
      .summary = "The weighted hinge loss of predicted logits, for labels of 0 and 1."};

  explicit HingeLoss(Context& block)
      : ElementwiseLoss(block, formula::hingeLoss, formula::hingeLossGradient) {}
};

struct BinaryLogLoss final : ElementwiseLoss {
  static constexpr LossTraits kTraits = {
      .summary = "The weighted binary cross-entropy of predicted probabilities.",
      .floatArg = "epsilon",
      .argMeaning = "added inside the logarithms"};

  explicit BinaryLogLoss(Context& block)
      : ElementwiseLoss(block, formula::binaryLogLoss, formula::binaryLogLossGradient,
                        block.floatArg(0)) {}
};

struct SigmoidEntropyLoss final : ElementwiseLoss {
  static constexpr LossTraits kTraits = {
      .summary = "The weighted binary cross-entropy of predicted logits.",
      .floatArg = "label_smoothing",
      .argMeaning = "how far the labels move toward 1/2"};

  explicit SigmoidEntropyLoss(Context& block)
      : ElementwiseLoss(block, formula::sigmoidEntropyLoss, formula::sigmoidEntropyLossGradient,
                        block.floatArg(0)) {}
};

}  // namespace

LOSS_OP_IMPL(hinge_loss, HingeLoss);
LOSS_GRAD_OP_IMPL(hinge_loss_grad, HingeLoss);
LOSS_BP_OP_IMPL(hinge_loss_bp, HingeLoss);

LOSS_OP_IMPL(log_loss, BinaryLogLoss);
LOSS_GRAD_OP_IMPL(log_loss_grad, BinaryLogLoss);
LOSS_BP_OP_IMPL(log_loss_bp, BinaryLogLoss);

LOSS_OP_IMPL(sigm_cross_entropy_loss, SigmoidEntropyLoss);
LOSS_GRAD_OP_IMPL(sigm_cross_entropy_loss_grad, SigmoidEntropyLoss);
LOSS_BP_OP_IMPL(sigm_cross_entropy_loss_bp, SigmoidEntropyLoss);

}  // namespace sd::ops
