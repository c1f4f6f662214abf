// The weights and reduction modes that the weighted losses share. Such a loss has the inputs
// predictions, weights and labels, and says only what its unweighted terms are.
#pragma once

#include "kernels/elementwise/map.h"
#include "ndops/op.h"

namespace sd::ops {

/// How the terms of one call are laid out.
struct LossLayout {
  /// The dimensions of the predictions, with 1 on the axes that a term spans.
  Dims terms;

  /// The same as the op returns them without a reduction. Only axes of size 1 may differ.
  Dims unreduced;

  /// A view that broadcasts to `terms`.
  NDArray weights;
};

enum class LossReduction { None, Sum, MeanByWeight, MeanByCount };

LossReduction lossReductionOf(const Context& block);

/// The weights of the call, checked against terms of `dims`.
NDArray lossWeightsFor(const Context& block, DimSpan dims, bool mayHaveLowerRank = false);

class WeightedLoss {
 public:
  WeightedLoss(const WeightedLoss&) = delete;
  WeightedLoss& operator=(const WeightedLoss&) = delete;

  ShapeList* lossShape() const;
  Status evaluate();

  /// `grad` is the gradient of the op's result. Without one, that of its sum is taken to be 1.
  ShapeList* gradientShapes(const NDArray* grad) const;
  Status differentiate(const NDArray* grad);

 protected:
  WeightedLoss(Context& block, LossLayout layout, bool convertsLabels = false);
  ~WeightedLoss() = default;

  /// out = the sum over `axes` of the terms, each times its `factor`. Usually by sumTerms.
  virtual void sumWeighted(const NDArray& factor, AxisSet axes, const NDArray& out) = 0;

  /// From `g`, which broadcasts to the terms and is their gradient. It precedes sumWeighted.
  virtual void backpropagate(const NDArray& g, const NDArray& dPredictions,
                             const NDArray& dLabels) = 0;

  /// The sum of formula(inputs...), whose first input has the dimensions of the terms.
  void sumTerms(const kernels::MapKernel& formula, Operands inputs, AxisSet axes,
                const NDArray& out, kernels::Constants constants = {}) const;

  NDArray roomForTerms() const { return NDArray::uninitialized(Shape(type_, layout_.terms)); }
  NDArray number(double value) const { return NDArray::scalar(value, type_); }

  const NDArray& predictions_;
  const NDArray& labels_;
  const DataType type_;

 private:
  double divisor() const;
  double termsPerWeight() const;
  void differentiateUnreduced(const NDArray& grad);
  void differentiateWeights(double factor, double divisor);

  Context& block_;
  const LossLayout layout_;
  const LossReduction reduction_;
};

/// A loss with one term for each prediction. formulas/losses.h has the form of its two formulas.
class ElementwiseLoss : public WeightedLoss {
 protected:
  ElementwiseLoss(Context& block, const kernels::MapKernel& formula,
                  const kernels::MapKernel& gradient, double constant = 0);
  ~ElementwiseLoss() = default;

 private:
  void sumWeighted(const NDArray& factor, AxisSet axes, const NDArray& out) final;
  void backpropagate(const NDArray& g, const NDArray& dPredictions, const NDArray& dLabels) final;

  const kernels::MapKernel& formula_;
  const kernels::MapKernel& gradient_;
  double constant_;
};

}  // namespace sd::ops
