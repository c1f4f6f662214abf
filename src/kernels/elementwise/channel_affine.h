// Scaling and shifting each channel of an array. The parameters have its rank, with size 1 on
// `batch`, the axes that one channel spans; or else they are scalars. Any strides and dtypes will
// do.
#pragma once

#include "ndops/dims.h"
#include "ndops/ndarray.h"

namespace sd::kernels {

/// (x - mean) scale + offset.
struct ChannelAffine {
  const NDArray& mean;
  const NDArray& scale;
  const NDArray& offset;
};

void transformChannels(const NDArray& x, const ChannelAffine& affine, AxisSet batch,
                       const NDArray& y);

/// dx = affine(x) + (g - meanG) gain.
void transformChannelsWithGradient(const NDArray& x, const ChannelAffine& affine, const NDArray& g,
                                   const NDArray& meanG, const NDArray& gain, AxisSet batch,
                                   const NDArray& dx);

/// One value for each channel, in row-major order, in the compute type of x.
struct ChannelSums {
  const NDArray& drift;       // Σ (x - mean)
  const NDArray& g;           // Σ g
  const NDArray& covariance;  // Σ (x - mean) g
};

void sumChannelsWithGradient(const NDArray& x, const NDArray& mean, const NDArray& g, AxisSet batch,
                             const ChannelSums& sums);

}  // namespace sd::kernels
