#pragma once

#include <span>

#include "ndops/ndarray.h"

namespace sd::kernels {

/// y = x limited to [low, high], with the bounds rounded to x's dtype.
void clipByValue(const NDArray& x, double low, double high, const NDArray& y);

/// Scales all inputs by one factor, so that the norm of all their elements together is at most
/// `limit`. Returns that norm as it was before.
double clipByGlobalNorm(std::span<const NDArray* const> inputs, double limit,
                        std::span<NDArray* const> outputs);

}  // namespace sd::kernels
