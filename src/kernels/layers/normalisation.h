// Normalising each slice of an array. The arrays share their dimensions, but may have any strides
// and dtypes. An output may be one of the inputs.
#pragma once

#include "ndops/dims.h"
#include "ndops/ndarray.h"

namespace sd::kernels {

/// y = (x - mean) / deviation, with the population's statistics over `axes`. NaN becomes 0.
void standardize(const NDArray& x, AxisSet axes, const NDArray& y);
void standardizeGradient(const NDArray& x, const NDArray& g, AxisSet axes, const NDArray& dx);

/// y = standardize(x) gain + bias.
void layerNorm(const NDArray& x, const NDArray& gain, const NDArray& bias, AxisSet axes,
               const NDArray& y);

/// `gainTerms` gets g standardize(x), which the gain's gradient is summed from.
void layerNormGradient(const NDArray& x, const NDArray& g, const NDArray& gain, AxisSet axes,
                       const NDArray& dx, const NDArray& gainTerms);

/// y = x (bias + alpha Σ x²)^-beta, summed over the elements of the last axis within `radius`.
struct LocalResponse {
  LongType radius;
  double bias;
  double alpha;
  double beta;
};

void localResponseNorm(const NDArray& x, const LocalResponse& response, const NDArray& y);
void localResponseNormGradient(const NDArray& x, const NDArray& g, const LocalResponse& response,
                               const NDArray& dx);

}  // namespace sd::kernels
