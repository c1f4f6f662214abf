// The paths by which the frames of one example can spell its labels.
#pragma once

#include <span>

#include "kernels/elementwise/bound_formula.h"
#include "ndops/op.h"

namespace sd::ops {

/// The states are the labels, with a blank before, between and after them. Masses are logarithms
/// in float64, whatever the dtype of the frames.
class CtcLattice {
 public:
  /// `frames` is [frames, classes] and must outlive this. The classes are taken to be in range.
  CtcLattice(const NDArray& frames, std::span<const LongType> labels, LongType blank);

  /// The logarithm of the probability of the labels.
  double logLikelihood();

  /// Adds `factor` times the posterior probability that each frame emits each class to `gradient`:
  /// row-major memory of the frames' shape and compute type. Without any path, it becomes NaN.
  void addPosteriors(double factor, const NDArray& gradient);

 private:
  /// States that no path reaches lie on either side of a row, so that every state has neighbours.
  static constexpr LongType kMargin = 2;

  PoolVector<double> unreachedRows(LongType count) const;
  double* row(PoolVector<double>& rows, LongType index) const;

  void readEmissions(LongType frame);

  /// The masses after the current frame, for paths that run in `direction`: 1 or -1.
  void advance(const double* before, LongType direction, double* after);

  /// Leaves the masses after frame t in row t + 1, which wraps around the end of `rows`.
  double runForward(PoolVector<double>& rows);

  const NDArray& frames_;
  PoolVector<LongType> classes_;
  LongType states_;

  /// The states, rounded up to whole vectors.
  LongType width_;

  /// 0 where a path may come from two states before, skipping a blank; else -infinity.
  PoolVector<double> jumpCosts_;
  PoolVector<double> emissions_;
  kernels::BoundFormula transition_;
};

}  // namespace sd::ops
