// Between floats and the levels of a linear quantisation, with the parameters as "inputs;
// constants". All are for floats, and halves go to the even neighbour.
#pragma once

#include "simd/map_kernel.h"

namespace sd::formula {

extern const kernels::MapKernel toLevel;       // x, scale, zeroPoint; lowest, highest
extern const kernels::MapKernel fromLevel;     // level, scale, zeroPoint
extern const kernels::MapKernel rescaleLevel;  // sum, factor, zeroPoint

}  // namespace sd::formula
