#pragma once

#include "simd/map_kernel.h"

namespace sd::formula {

/// x, y, cos, sin; direction: the point (x, y) turned by the angle, or back if direction is -1.
extern const kernels::MapKernel rotate;

}  // namespace sd::formula
