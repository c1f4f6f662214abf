// The weighted losses of a predicted number.
#include "formulas/losses.h"
#include "ops/loss/weighted_loss_ops.h"

namespace sd::ops {
namespace {

struct AbsoluteLoss final : ElementwiseLoss {
  static constexpr LossTraits kTraits = {.summary = "The weighted loss |prediction - label|."};

  explicit AbsoluteLoss(Context& block)
      : ElementwiseLoss(block, formula::absoluteLoss, formula::absoluteLossGradient) {}
};

struct SquaredLoss final : ElementwiseLoss {
  static constexpr LossTraits kTraits = {.summary = "The weighted loss (prediction - label)^2."};

  explicit SquaredLoss(Context& block)
      : ElementwiseLoss(block, formula::squaredLoss, formula::squaredLossGradient) {}
};

struct HuberLoss final : ElementwiseLoss {
  static constexpr LossTraits kTraits = {
      .summary = "Huber's weighted loss: half the squared error up to delta, and linear beyond.",
      .floatArg = "delta"};

  explicit HuberLoss(Context& block)
      : ElementwiseLoss(block, formula::huberLoss, formula::huberLossGradient, block.floatArg(0)) {}
};

struct PoissonLoss final : ElementwiseLoss {
  static constexpr LossTraits kTraits = {
      .summary = "The weighted Poisson loss of predicted log rates.",
      .optionalFlag = "full",
      .argMeaning = "other than 0, it adds Stirling's term",
      .allowsInplace = true};

  explicit PoissonLoss(Context& block)
      : ElementwiseLoss(block, formula::poissonLoss, formula::poissonLossGradient,
                        block.intArg(1, 0) != 0 ? 1 : 0) {}
};

}  // namespace

LOSS_OP_IMPL(absolute_difference_loss, AbsoluteLoss);
LOSS_GRAD_OP_IMPL(absolute_difference_loss_grad, AbsoluteLoss);
LOSS_BP_OP_IMPL(absolute_difference_loss_bp, AbsoluteLoss);

LOSS_OP_IMPL(mean_sqerr_loss, SquaredLoss);
LOSS_GRAD_OP_IMPL(mean_sqerr_loss_grad, SquaredLoss);
LOSS_BP_OP_IMPL(mean_sqerr_loss_bp, SquaredLoss);

LOSS_OP_IMPL(huber_loss, HuberLoss);
LOSS_GRAD_OP_IMPL(huber_loss_grad, HuberLoss);
LOSS_BP_OP_IMPL(huber_loss_bp, HuberLoss);

LOSS_OP_IMPL(log_poisson_loss, PoissonLoss);
LOSS_GRAD_OP_IMPL(log_poisson_loss_grad, PoissonLoss);
LOSS_BP_OP_IMPL(log_poisson_loss_bp, PoissonLoss);

}  // namespace sd::ops
