// Batch normalisation, with the parameters as "inputs; constants".
#pragma once

#include "simd/map_kernel.h"

namespace sd::formula {

/// x, mean, scale, offset: (x - mean) scale + offset.
extern const kernels::MapKernel batchNorm;

// The rest work on one value for each channel. kernels::ChannelSums says what drift, sumG and
// covariance are.

/// variance, gamma; epsilon: the scale of batchNorm.
extern const kernels::MapKernel batchNormScale;

/// variance, gamma, sumG, covariance; epsilon: the scale, and the gradients of the mean, the
/// variance and gamma.
extern const kernels::MapKernel batchNormPartials;

/// drift, sumG, dVariance; share: the scale, offset and meanG of transformChannelsWithGradient,
/// which pass the statistics' gradients on to x. Each element of x has that share in them.
extern const kernels::MapKernel batchNormFeedback;

}  // namespace sd::formula
