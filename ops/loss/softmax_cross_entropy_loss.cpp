#include "formulas/arithmetic.h"
#include "kernels/layers/softmax.h"
#include "ops/loss/weighted_loss_ops.h"

namespace sd::ops {
namespace {

class SoftmaxEntropyLoss final : public WeightedLoss {
 public:
  static constexpr LossTraits kTraits = {
      .summary = "The weighted cross-entropy of predicted logits, with the classes last.",
      .lossShape = "[], or with reduction 0 predictions without the classes; [N, 1] for a matrix",
      .floatArg = "label_smoothing",
      .argMeaning = "how far the labels move toward a uniform distribution",
      .takesIntegerLabels = true};

  explicit SoftmaxEntropyLoss(Context& block)
      : WeightedLoss(block, layoutOf(block), kTraits.takesIntegerLabels),
        classes_(AxisSet::of({-1}, predictions_.rankOf())),
        smoothing_(block.floatArg(0)) {
    require(smoothing_ == 0 || predictions_.rankOf() > 1,
            "label_smoothing needs predictions of rank 2 or more, got shape {}",
            predictions_.dims());
  }

 private:
  static LossLayout layoutOf(const Context& block) {
    const DimSpan dims = block.input(0).dims();
    require(!dims.empty(), "predictions need an axis of classes");

    const DimSpan examples = dims.first(dims.size() - 1);
    Dims terms = examples;
    terms.push_back(1);
    if (dims.size() > 2) return {terms, examples, weightsOf(block, examples)};

    // The weights of a batch may also be a column or a row.
    const Dims column = {terms[0], 1};
    const NDArray& weights = block.input(1);
    const bool isMatrix = weights.dims() == column || weights.dims() == DimSpan{1, terms[0]};
    return {terms, column, isMatrix ? views::reshape(weights, terms) : weightsOf(block, examples)};
  }

  static NDArray weightsOf(const Context& block, DimSpan examples) {
    const bool isReduced = lossReductionOf(block) != LossReduction::None;
    const NDArray weights = lossWeightsFor(block, examples, isReduced);
    return views::insertAxis(weights, weights.rankOf());
  }

  void sumWeighted(const NDArray& factor, AxisSet axes, const NDArray& out) override {
    if (terms_.isEmpty()) {
      terms_ = roomForTerms();
      kernels::softmaxCrossEntropy(predictions_, labels_, smoothing_, classes_, terms_);
    }
    sumTerms(formula::multiply, {terms_, factor}, axes, out);
  }

  void backpropagate(const NDArray& g, const NDArray& dPredictions,
                     const NDArray& dLabels) override {
    terms_ = roomForTerms();
    kernels::softmaxCrossEntropyGradient(predictions_, labels_, views::broadcast(g, terms_.dims()),
                                         smoothing_, classes_, dPredictions, dLabels, terms_);
  }

  AxisSet classes_;
  double smoothing_;
  NDArray terms_;
};

}  // namespace

LOSS_OP_IMPL(softmax_cross_entropy_loss, SoftmaxEntropyLoss);
LOSS_GRAD_OP_IMPL(softmax_cross_entropy_loss_grad, SoftmaxEntropyLoss);
LOSS_BP_OP_IMPL(softmax_cross_entropy_loss_bp, SoftmaxEntropyLoss);

}  // namespace sd::ops
