// Colour transforms. The parameters are "inputs; constants", and hues count in turns.
#pragma once

#include "simd/map_kernel.h"

namespace sd::formula {

// Each gives three channels.
extern const kernels::MapKernel rgbToHsv;         // r, g, b
extern const kernels::MapKernel hsvToRgb;         // h, s, v
extern const kernels::MapKernel shiftHue;         // r, g, b; shift in [-1, 1]
extern const kernels::MapKernel scaleSaturation;  // r, g, b; factor
extern const kernels::MapKernel mixChannels;      // x, y, z; a 3 by 3 matrix, row by row

extern const kernels::MapKernel weighChannels;   // x, y, z; three weights
extern const kernels::MapKernel adjustContrast;  // x, its channel's sum; pixels, factor

}  // namespace sd::formula
