#pragma once

#include "simd/map_kernel.h"

namespace sd::formula {

/// x, y, cos, sin; direction: the point (x, y) turned by the angle, or back if direction is -1.
extern const kernels::MapKernel rotate;

/// x, y, and the cos and sin for each: the same, where each coordinate has its own tables.
extern const kernels::MapKernel rotateApart;

}  // namespace sd::formula
