// Batch normalisation, with the parameters as "inputs". All but x and g vary only by channel.
#pragma once

#include "kernels/map_kernel.h"

namespace sd::formula {

/// x, mean, scale, offset: (x - mean) scale + offset.
extern const kernels::MapKernel batchNorm;

/// x, mean, slope, offset, g, meanG, scale: batchNorm(x, mean, slope, offset) + (g - meanG) scale.
extern const kernels::MapKernel batchNormGradient;

/// x, mean, g: (x - mean) g.
extern const kernels::MapKernel batchNormCovariance;

// The rest work on one value for each channel. The sums run over a channel's elements: drift of
// x - mean, sumG of g and covariance of batchNormCovariance.

/// variance, gamma; epsilon: the scale of batchNorm.
extern const kernels::MapKernel batchNormScale;

/// variance, gamma, sumG, covariance; epsilon: the scale, and the gradients of the mean, the
/// variance and gamma.
extern const kernels::MapKernel batchNormPartials;

/// drift, sumG, dVariance; share: the slope, offset and meanG with which batchNormGradient passes
/// the gradients of the statistics on to x, each element of which has that share in them.
extern const kernels::MapKernel batchNormFeedback;

}  // namespace sd::formula
