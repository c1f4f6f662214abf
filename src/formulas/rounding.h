// Rounding floats, with the parameters as "inputs; constants".
#pragma once

#include "simd/map_kernel.h"

namespace sd::formula {

extern const kernels::MapKernel floor;      // x
extern const kernels::MapKernel ceil;       // x
extern const kernels::MapKernel trunc;      // x
extern const kernels::MapKernel rint;       // x: halves go to the even neighbour
extern const kernels::MapKernel roundAway;  // x: halves go away from zero

/// Gives the low end, high end and step of a grid that has the levels `first` to `last`, about
/// covers [min, max] and has a point at 0.
extern const kernels::MapKernel quantisationGrid;  // min, max; first, last
extern const kernels::MapKernel quantise;          // x, low, high, step
extern const kernels::MapKernel quantiseGradient;  // x, g, low, high: as if nothing were rounded

}  // namespace sd::formula
