#include "formulas/arithmetic.h"
#include "formulas/losses.h"
#include "kernels/reducing/reduce.h"
#include "ops/loss/weighted_loss_ops.h"

namespace sd::ops {
namespace {

/// A mean over all pairs of an example's n errors is a multiple of their variance, so a term is
/// 4 / (n - 1) times the sum of their squared distances from their mean.
class PairwiseLoss final : public WeightedLoss {
 public:
  static constexpr LossTraits kTraits = {
      .summary = "Twice the mean squared difference between two errors of an example, weighted.",
      .lossShape = "[], or with reduction 0 [N, 1, ..., 1]"};

  explicit PairwiseLoss(Context& block)
      : WeightedLoss(block, layoutOf(block)), example_(exampleAxes(predictions_)) {}

 private:
  /// A vector counts as one example.
  static AxisSet exampleAxes(const NDArray& predictions) {
    const int rank = predictions.rankOf();
    require(rank > 0, "predictions need an axis of examples");
    return rank == 1 ? AxisSet::all(1) : AxisSet::of({0}, rank).complement(rank);
  }

  static LossLayout layoutOf(const Context& block) {
    const Dims terms = reducedDims(block.input(0).dims(), exampleAxes(block.input(0)), true);
    return {terms, terms.size() == 1 ? Dims{1, 1} : terms, lossWeightsFor(block, terms)};
  }

  double exampleLength() const {
    return static_cast<double>(lengthAlong(predictions_.dims(), example_));
  }

  /// libnd4j finds no pairs in a vector.
  double pairFactor() const { return predictions_.rankOf() == 1 ? 0 : 4 / (exampleLength() - 1); }

  void findErrors() {
    if (!means_.isEmpty()) return;

    errors_ = kernels::mapped(formula::subtract, {predictions_, labels_});
    means_ = roomForTerms();
    kernels::reduce(kernels::Fold::Sum, formula::scale, {errors_}, example_, means_,
                    {1 / exampleLength()});
  }

  void sumWeighted(const NDArray& factor, AxisSet axes, const NDArray& out) override {
    findErrors();
    const NDArray terms = roomForTerms();
    kernels::reduce(kernels::Fold::Sum, formula::squaredLoss,
                    {errors_, means_, number(pairFactor())}, example_, terms);
    sumTerms(formula::multiply, {terms, factor}, axes, out);
  }

  void backpropagate(const NDArray& g, const NDArray& dPredictions,
                     const NDArray& dLabels) override {
    findErrors();
    const NDArray scaled = kernels::mapped(formula::scale, {g}, {pairFactor()});
    kernels::map(formula::squaredLossGradient, {errors_, means_, scaled}, {dPredictions, dLabels});
  }

  AxisSet example_;
  NDArray errors_;
  NDArray means_;
};

}  // namespace

LOSS_OP_IMPL(mean_pairwssqerr_loss, PairwiseLoss);
LOSS_GRAD_OP_IMPL(mean_pairwssqerr_loss_grad, PairwiseLoss);
LOSS_BP_OP_IMPL(mean_pairwssqerr_loss_bp, PairwiseLoss);

}  // namespace sd::ops
