// Filters that give each channel a kernel of its own. Images are [N, C, D, H, W] and weights
// [C, kD, kH, kW], with any strides and float dtypes. Padding takes no part.
#pragma once

#include "kernels/windows/window.h"
#include "ndops/ndarray.h"

namespace sd::kernels {

struct ChannelFilter {
  enum class Kind {
    /// y = start + Σ x w: a depthwise convolution.
    SumOfProducts,
    /// y = max(start, x + w), skipping NaN: a grey-scale dilation.
    MaxOfSums,
  };

  Kind kind;
  Window window;
};

/// `start` is broadcast to [C].
void filterChannels(const ChannelFilter& filter, const NDArray& x, const NDArray& w,
                    const NDArray& start, const NDArray& y);

/// `g` is the gradient of y.
void filterChannelsGradient(const ChannelFilter& filter, const NDArray& x, const NDArray& w,
                            const NDArray& g, const NDArray& dx, const NDArray& dw);

}  // namespace sd::kernels
