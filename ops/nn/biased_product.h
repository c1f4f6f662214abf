#pragma once

#include <optional>

#include "ndops/ndarray.h"

namespace sd::ops {

/// y = x w + b for matrices of floats, and then at least `cutoff`. b broadcasts to y. Each block of
/// the product is finished while it is in the cache.
void multiplyAndAddBias(const NDArray& x, const NDArray& w, const NDArray& b, const NDArray& y,
                        std::optional<double> cutoff = std::nullopt);

}  // namespace sd::ops
