// Depthwise convolution, where each of C channels gives m of its own. The weights are
// [m, C, kD, kH, kW], and the other arrays are those of blas/convolution.h.
#pragma once

#include "blas/convolution.h"

namespace sd::blas::depthwise {

/// From the C channels of x to the C m of y.
void convolve(const Convolution& convolution, const NDArray& x, const NDArray& w,
              const NDArray* bias, const NDArray& y);

/// From the C channels of y to the C m of x.
void convolveTransposed(const Convolution& convolution, const NDArray& y, const NDArray& w,
                        const NDArray* bias, const NDArray& x);

/// Both gradients of convolve, given the gradient `g` of y.
void differentiate(const kernels::Window& window, const NDArray& x, const NDArray& w,
                   const NDArray& g, const NDArray& dx, const NDArray& dw);

}  // namespace sd::blas::depthwise
