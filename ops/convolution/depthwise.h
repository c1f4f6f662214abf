// Depthwise convolution, for x [N, C, D, H, W], w [m, C, kD, kH, kW] and y [N, C m, oD, oH, oW].
#pragma once

#include "blas/convolution.h"

namespace sd::ops {

void convolveDepthwise(const blas::Convolution& convolution, const NDArray& x, const NDArray& w,
                       const NDArray* bias, const NDArray& y);

void differentiateDepthwise(const kernels::Window& window, const NDArray& x, const NDArray& w,
                            const NDArray& g, const NDArray& dx, const NDArray& dw);

}  // namespace sd::ops
