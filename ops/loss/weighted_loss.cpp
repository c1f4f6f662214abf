#include "ops/loss/weighted_loss.h"

#include "formulas/arithmetic.h"
#include "formulas/losses.h"
#include "kernels/reducing/reduce.h"
#include "ops/common/checks.h"

namespace sd::ops {
namespace {

double totalOf(const kernels::MapKernel& term, Operands inputs) {
  const AxisSet all = AxisSet::all(inputs[0].rankOf());
  return kernels::reduced(kernels::Fold::Sum, term, inputs, all, {1.0}).e<double>(0);
}

LossLayout elementwiseLayout(const Context& block) {
  const DimSpan dims = block.input(0).dims();
  return {dims, dims, lossWeightsFor(block, dims)};
}

}  // namespace

LossReduction lossReductionOf(const Context& block) {
  const LongType mode = block.intArg(0);
  require(mode >= 0 && mode <= 3,
          "reduction must be 0 (none), 1 (sum), 2 (mean by weight) or 3 (mean by the count of "
          "weights that are not 0), got {}",
          mode);
  return static_cast<LossReduction>(mode);
}

NDArray lossWeightsFor(const Context& block, DimSpan dims, bool mayHaveLowerRank) {
  const NDArray& weights = block.input(1);
  if (weights.shape().isScalarLike()) return weights.view(Shape::scalar(weights.dataType()));

  const int missing = dims.size() - weights.rankOf();
  bool fits = !weights.shape().isShapeless() && (missing == 0 || (missing > 0 && mayHaveLowerRank));
  for (int axis = 0; fits && axis < weights.rankOf(); ++axis) {
    fits = weights.dims()[axis] == 1 || weights.dims()[axis] == dims[axis + missing];
  }
  require(fits, "weights must be one number or have shape {}, with 1 on any axis, got shape {}",
          dims, weights.dims());
  return weights.view();
}

WeightedLoss::WeightedLoss(Context& block, LossLayout layout, bool convertsLabels)
    : predictions_(block.input(0)),
      labels_(block.input(2)),
      type_(computeType(predictions_.dataType())),
      block_(block),
      layout_(std::move(layout)),
      reduction_(lossReductionOf(block)) {
  require(!predictions_.shape().isShapeless(), "predictions must not be the rank-0 empty array");
  requireShapeLike("labels", labels_, "predictions", predictions_);
  requireTypeLike("weights", layout_.weights, "predictions", predictions_);
  if (!convertsLabels) requireTypeLike("labels", labels_, "predictions", predictions_);
}

ShapeList* WeightedLoss::lossShape() const {
  const DimSpan dims = reduction_ == LossReduction::None ? DimSpan(layout_.unreduced) : DimSpan();
  return block_.outputShapes(Shape(predictions_.dataType(), dims, predictions_.ordering()));
}

ShapeList* WeightedLoss::gradientShapes(const NDArray* grad) const {
  if (grad != nullptr && reduction_ == LossReduction::None) {
    requireDims("grad", *grad, layout_.unreduced);
  } else if (grad != nullptr) {
    require(grad->lengthOf() == 1, "grad must be one number, got shape {}", grad->dims());
  }
  return block_.outputShapes(predictions_.shape(), block_.input(1).shape(),
                             labels_.shape().dense(predictions_.dataType()));
}

double WeightedLoss::termsPerWeight() const {
  return static_cast<double>(productOf(layout_.terms)) /
         static_cast<double>(layout_.weights.lengthOf());
}

double WeightedLoss::divisor() const {
  const NDArray& weights = layout_.weights;
  if (productOf(layout_.terms) == 0) return 0;
  if (reduction_ == LossReduction::None || reduction_ == LossReduction::Sum) return 1;

  const bool counts = reduction_ == LossReduction::MeanByCount;
  return termsPerWeight() * totalOf(counts ? formula::weightCount : formula::scale, {weights});
}

Status WeightedLoss::evaluate() {
  const NDArray& result = block_.output(0);
  if (result.isEmpty()) return Status::OK;

  if (reduction_ == LossReduction::None) {
    sumWeighted(layout_.weights, {}, result);
  } else if (const double by = divisor(); by == 0) {
    result.nullify();
  } else {
    const NDArray total = number(0);
    sumWeighted(layout_.weights, AxisSet::all(layout_.terms.size()), total);
    result.p(0, total.e<double>(0) / by);
  }
  return Status::OK;
}

Status WeightedLoss::differentiate(const NDArray* grad) {
  const double by = divisor();
  if (by == 0) {
    for (int k = 0; k < 3; ++k) block_.output(k).nullify();
  } else if (grad != nullptr && reduction_ == LossReduction::None) {
    differentiateUnreduced(views::reshape(*grad, layout_.terms));
  } else {
    const double factor = (grad != nullptr ? grad->e<double>(0) : 1) / by;
    backpropagate(kernels::mapped(formula::scale, {layout_.weights}, {factor}), block_.output(0),
                  block_.output(2));
    differentiateWeights(factor, by);
  }
  return Status::OK;
}

void WeightedLoss::differentiateUnreduced(const NDArray& grad) {
  const NDArray& weights = layout_.weights;
  backpropagate(kernels::mapped(formula::multiply, {grad, weights}, {}, type_), block_.output(0),
                block_.output(2));
  sumWeighted(grad, kernels::stretchedAxes(weights.dims(), layout_.terms), block_.output(1));
}

void WeightedLoss::differentiateWeights(double factor, double divisor) {
  const NDArray& weights = layout_.weights;
  const NDArray& dWeights = block_.output(1);
  const AxisSet shared = kernels::stretchedAxes(weights.dims(), layout_.terms);
  if (reduction_ != LossReduction::MeanByWeight) {
    sumWeighted(number(factor), shared, dWeights);
    return;
  }

  // The weights are in the divisor too, where a single one cancels.
  if (weights.lengthOf() == 1) {
    dWeights.nullify();
    return;
  }
  const NDArray direct = NDArray::uninitialized(Shape(type_, weights.dims()));
  sumWeighted(number(factor), shared, direct);
  const double mean = totalOf(formula::multiply, {direct, weights}) / divisor;
  kernels::map(formula::subtract, {direct, number(termsPerWeight() * mean)},
               {views::reshape(dWeights, weights.dims())});
}

void WeightedLoss::sumTerms(const kernels::MapKernel& formula, Operands inputs, AxisSet axes,
                            const NDArray& out, kernels::Constants constants) const {
  if (out.lengthOf() == inputs[0].lengthOf()) {
    // Only axes of size 1 differ, so this is a view.
    kernels::map(formula, inputs, {views::reshape(out, layout_.terms)}, constants, type_);
  } else {
    kernels::reduce(kernels::Fold::Sum, formula, inputs, axes, out, constants);
  }
}

ElementwiseLoss::ElementwiseLoss(Context& block, const kernels::MapKernel& formula,
                                 const kernels::MapKernel& gradient, double constant)
    : WeightedLoss(block, elementwiseLayout(block)),
      formula_(formula),
      gradient_(gradient),
      constant_(constant) {}

void ElementwiseLoss::sumWeighted(const NDArray& factor, AxisSet axes, const NDArray& out) {
  sumTerms(formula_, {predictions_, labels_, factor}, axes, out, {constant_});
}

void ElementwiseLoss::backpropagate(const NDArray& g, const NDArray& dPredictions,
                                    const NDArray& dLabels) {
  kernels::map(gradient_, {predictions_, labels_, g}, {dPredictions, dLabels}, {constant_});
}

}  // namespace sd::ops
