// Pooling over images of the form [N, C, D, H, W], with any strides. Padding takes no part.
#pragma once

#include "kernels/windows/window.h"
#include "ndops/ndarray.h"

namespace sd::kernels {

struct Pooling {
  enum class Kind {
    /// Skips NaN, unless the window holds nothing else. One that lies in the padding gives minus
    /// the dtype's largest value, or 0 if unsigned.
    Max,
    /// The sum, divided by the number of cells inside the image.
    Mean,
    /// The sum, divided by the size of the kernel.
    PaddedMean,
    Sum,
    /// (Σ |x|^exponent)^(1 / exponent).
    Norm,
  };

  Kind kind;
  Window window;
  LongType exponent = 1;
};

/// The largest finite value of a float type.
double largestFinite(DataType type);

/// Only Max takes integers.
void pool(const Pooling& pooling, const NDArray& x, const NDArray& y);

/// `g` is the gradient of y. Among equal maxima, the first gets it all.
void poolGradient(const Pooling& pooling, const NDArray& x, const NDArray& g, const NDArray& dx);

/// Given the result `y` of Max, sets `positions` to channel * channelStep + pixel * pixelStep for
/// each window's first maximum, and to -1 for a window that lies in the padding.
void locateMaxima(const Window& window, const NDArray& x, const NDArray& y, LongType channelStep,
                  LongType pixelStep, const NDArray& positions);

}  // namespace sd::kernels
