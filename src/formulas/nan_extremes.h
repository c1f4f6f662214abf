// The larger and the smaller of two floats, or NaN if either is.
#pragma once

#include "simd/map_kernel.h"

namespace sd::formula {

extern const kernels::MapKernel largerOrNan;   // x, y
extern const kernels::MapKernel smallerOrNan;  // x, y

}  // namespace sd::formula
