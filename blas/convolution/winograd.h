// 3x3 and 5x5 convolutions of stride 1 with less than half the products: see
// kernels/windows/winograd_transforms.h.
//
// The functions are those of blas/convolution.h, for arrays that are not empty. They return false
// if the call does not suit the method. That includes a result that is not finite, since the
// transforms would turn an infinity into NaN; the output then holds anything.
#pragma once

#include "kernels/windows/window.h"
#include "ndops/ndarray.h"

namespace sd::blas::winograd {

bool convolve(const kernels::Window& window, const NDArray& x, const NDArray& w,
              const NDArray* bias, const NDArray& y);

bool convolveTransposed(const kernels::Window& window, const NDArray& y, const NDArray& w,
                        const NDArray* bias, const NDArray& x);

bool correlateImages(const kernels::Window& window, const NDArray& x, const NDArray& y,
                     const NDArray& w);

}  // namespace sd::blas::winograd
