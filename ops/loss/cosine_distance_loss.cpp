#include "formulas/arithmetic.h"
#include "kernels/reducing/reduce.h"
#include "ops/loss/weighted_loss_ops.h"

namespace sd::ops {
namespace {

class CosineLoss final : public WeightedLoss {
 public:
  static constexpr LossTraits kTraits = {
      .summary = "The weighted loss 1 - prediction . label, for unit vectors along the axis.",
      .lossShape = "[], or with reduction 0 that of predictions with 1 on the axis",
      .intArg = "axis"};

  explicit CosineLoss(Context& block)
      : WeightedLoss(block, layoutOf(block)), axis_(axisOf(block)) {}

 private:
  static AxisSet axisOf(const Context& block) {
    return AxisSet::of({block.intArg(1)}, block.input(0).rankOf());
  }

  static LossLayout layoutOf(const Context& block) {
    const Dims terms = reducedDims(block.input(0).dims(), axisOf(block), true);
    const bool isReduced = lossReductionOf(block) != LossReduction::None;
    return {terms, terms, lossWeightsFor(block, terms, isReduced)};
  }

  void sumWeighted(const NDArray& factor, AxisSet axes, const NDArray& out) override {
    const NDArray terms = roomForTerms();
    kernels::reduce(kernels::Fold::Sum, formula::multiply, {predictions_, labels_}, axis_, terms);
    kernels::map(formula::subtract, {number(1), terms}, {terms});
    sumTerms(formula::multiply, {terms, factor}, axes, out);
  }

  void backpropagate(const NDArray& g, const NDArray& dPredictions,
                     const NDArray& dLabels) override {
    const NDArray opposite = kernels::mapped(formula::negate, {g});
    kernels::map(formula::multiply, {labels_, opposite}, {dPredictions});
    kernels::map(formula::multiply, {predictions_, opposite}, {dLabels});
  }

  AxisSet axis_;
};

}  // namespace

LOSS_OP_IMPL(cosine_distance_loss, CosineLoss);
LOSS_GRAD_OP_IMPL(cosine_distance_loss_grad, CosineLoss);
LOSS_BP_OP_IMPL(cosine_distance_loss_bp, CosineLoss);

}  // namespace sd::ops
