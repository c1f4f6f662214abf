// From uniform draws u to other distributions. The parameters are "inputs; constants".
#pragma once

#include "simd/map_kernel.h"

namespace sd::formula {

extern const kernels::MapKernel uniformDraw;          // u; low, width
extern const kernels::MapKernel bernoulliDraw;        // u, p
extern const kernels::MapKernel exponentialDraw;      // u; least u, rate: -ln(u) / rate
extern const kernels::MapKernel exponentialQuantile;  // u; rate: -ln(1 - u) / rate
extern const kernels::MapKernel exponentialAtRate;    // x; rate: max(x, 0) / rate
extern const kernels::MapKernel gumbelDraw;           // u
extern const kernels::MapKernel normalDraws;          // u, v; mean, deviation: two values
extern const kernels::MapKernel mergeDraw;            // u, x, y; p: y if u <= p, else x

// x is kept where u < threshold.
extern const kernels::MapKernel dropoutDraw;        // u, x; threshold, divisor: x / divisor or 0
extern const kernels::MapKernel affineDropoutDraw;  // u, x; threshold, a, b, c: a x + b or c

}  // namespace sd::formula
