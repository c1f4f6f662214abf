// The functions of blas/convolution.h through oneDNN. Each returns false for a call that oneDNN
// cannot serve or would serve slowly. No array may be empty.
#pragma once

#include "kernels/windows/window.h"
#include "ndops/ndarray.h"

namespace sd::blas::onednn {

bool convolve(const kernels::Window& window, const NDArray& x, const NDArray& w,
              const NDArray* bias, const NDArray& y);

bool convolveTransposed(const kernels::Window& window, const NDArray& y, const NDArray& w,
                        const NDArray* bias, const NDArray& x);

bool correlateImages(const kernels::Window& window, const NDArray& x, const NDArray& y,
                     const NDArray& w);

}  // namespace sd::blas::onednn
