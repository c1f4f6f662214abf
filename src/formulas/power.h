// x to the power y. Floats follow C's pow, within 1 ULP. Integers wrap, and a negative exponent
// gives the truncated result.
#pragma once

#include "simd/map_kernel.h"

namespace sd::formula {

extern const kernels::MapKernel power;               // x, y
extern const kernels::MapKernel powerDerivative;     // x, y: y x^(y - 1)
extern const kernels::MapKernel powerGradients;      // x, y, g: those of x and y, for floats
extern const kernels::MapKernel powerDividesByZero;  // x, y: a bool, for integers

}  // namespace sd::formula
