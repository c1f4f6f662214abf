#pragma once

#include <span>

#include "ndops/ndarray.h"

namespace sd::kernels {

/// The Euclidean norm of all elements together, which their own dtype need not be able to hold.
long double globalNorm(std::span<const NDArray* const> inputs);

/// Scales all inputs by one factor, so that the norm of all their elements together is at most
/// `limit`. Returns that norm as it was before.
double clipByGlobalNorm(std::span<const NDArray* const> inputs, double limit,
                        std::span<NDArray* const> outputs);

}  // namespace sd::kernels
