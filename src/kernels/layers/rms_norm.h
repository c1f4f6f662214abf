// Dividing each slice of an array by its root mean square. The arrays share their dimensions, but
// may have any strides and dtypes.
#pragma once

#include "ndops/dims.h"
#include "ndops/ndarray.h"

namespace sd::kernels {

/// y = x / sqrt(mean(x²) + epsilon) gain, with the mean over `axes`. A slice of zeros stays so.
void rmsNorm(const NDArray& x, const NDArray& gain, AxisSet axes, double epsilon, const NDArray& y);

/// `gainTerms` gets g times the normalised x, which the gain's gradient is summed from.
void rmsNormGradient(const NDArray& x, const NDArray& g, const NDArray& gain, AxisSet axes,
                     double epsilon, const NDArray& dx, const NDArray& gainTerms);

}  // namespace sd::kernels
