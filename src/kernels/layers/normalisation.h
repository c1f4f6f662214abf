// Normalising each slice of an array. The arrays share their dimensions, but may have any strides
// and dtypes. An output may be one of the inputs.
#pragma once

#include "ndops/dims.h"
#include "ndops/ndarray.h"

namespace sd::kernels {

/// y = (x - mean) / deviation, with the population's statistics over `axes`. NaN becomes 0.
void standardize(const NDArray& x, AxisSet axes, const NDArray& y);
void standardizeGradient(const NDArray& x, const NDArray& g, AxisSet axes, const NDArray& dx);

/// y = (x - mean) / sqrt(variance + epsilon) gain + bias. A constant slice gives the bias, and one
/// that is not finite gives NaN.
void layerNorm(const NDArray& x, const NDArray& gain, const NDArray& bias, AxisSet axes,
               double epsilon, const NDArray& y);

/// `gainTerms` gets g times the normalised x, which the gain's gradient is summed from.
void layerNormGradient(const NDArray& x, const NDArray& g, const NDArray& gain, AxisSet axes,
                       double epsilon, const NDArray& dx, const NDArray& gainTerms);

}  // namespace sd::kernels
