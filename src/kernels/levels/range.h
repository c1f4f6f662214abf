#pragma once

#include <utility>

#include "ndops/ndarray.h"

namespace sd::kernels {

/// The least and the greatest of 0 and the numbers of x, as float32, in one pass. NaN is left out.
std::pair<float, float> rangeWithZero(const NDArray& x);

}  // namespace sd::kernels
