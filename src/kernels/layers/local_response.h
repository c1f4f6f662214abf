// Local response normalisation. The arrays share their dimensions, but may have any strides and
// dtypes. An output may be one of the inputs.
#pragma once

#include "ndops/ndarray.h"

namespace sd::kernels {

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
