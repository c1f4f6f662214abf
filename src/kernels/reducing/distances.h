// Comparing the slices of two arrays. Both are broadcast to their common dimensions, which `axes`
// refer to, so [n, 1, d] against [m, d] compares all pairs of rows.
#pragma once

#include "ndops/dims.h"
#include "ndops/ndarray.h"

namespace sd::kernels {

/// All are symmetric in x and y.
enum class Metric {
  Dot,
  Manhattan,
  Euclidean,
  CosineSimilarity,
  CosineDistance,
  Jaccard,
  Hamming,

  /// How many pairs differ by more than epsilon, both absolutely and relatively. NaN always does.
  UnequalPairs,
};

/// `out` has one element for each slice, in row-major order, under any dimensions. Differences and
/// products are formed in its compute type.
void compareSlices(Metric metric, const NDArray& x, const NDArray& y, AxisSet axes,
                   const NDArray& out, double epsilon = 0);

/// The gradient for x; swap x and y for the other. `g` has size 1 on `axes`.
void compareSlicesGradient(Metric metric, const NDArray& x, const NDArray& y, const NDArray& g,
                           AxisSet axes, const NDArray& gradX);

}  // namespace sd::kernels
