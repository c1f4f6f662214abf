// A convolution (strictly a cross-correlation) and its two adjoints. Every layout and number of
// spatial axes is a view of these three arrays, which may have any strides and float dtypes:
//
//   x [N, C, D, H, W]    w [M, C / groups, kD, kH, kW]    y [N, M, oD, oH, oW]
//
// The sums are taken in the compute type of the inputs. A bias is a vector, or null.
#pragma once

#include "kernels/windows/window.h"
#include "ndops/ndarray.h"

namespace sd::blas {

struct Convolution {
  kernels::Window window;

  /// The channels of x and of y are cut into this many equal parts, which do not meet.
  LongType groups = 1;

  /// Without it, every result comes from plain sums of products.
  bool allowsHelpers = true;
};

/// Writes y.
void convolve(const Convolution& convolution, const NDArray& x, const NDArray& w,
              const NDArray* bias, const NDArray& y);

/// Writes x: a transposed convolution, or the gradient of x given that of y.
void convolveTransposed(const Convolution& convolution, const NDArray& y, const NDArray& w,
                        const NDArray* bias, const NDArray& x);

/// Writes w: its gradient, given that of y.
void correlateImages(const Convolution& convolution, const NDArray& x, const NDArray& y,
                     const NDArray& w);

}  // namespace sd::blas
