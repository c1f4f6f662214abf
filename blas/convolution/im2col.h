// The functions of blas/convolution.h as matrix products over unfolded patches (im2col). This
// serves one group of any geometry and dtype, with scratch memory that does not grow with the
// batch. No array may be empty.
#pragma once

#include "kernels/windows/window.h"
#include "ndops/ndarray.h"

namespace sd::blas::im2col {

void convolve(const kernels::Window& window, const NDArray& x, const NDArray& w,
              const NDArray* bias, const NDArray& y);

void convolveTransposed(const kernels::Window& window, const NDArray& y, const NDArray& w,
                        const NDArray* bias, const NDArray& x);

void correlateImages(const kernels::Window& window, const NDArray& x, const NDArray& y,
                     const NDArray& w);

}  // namespace sd::blas::im2col
