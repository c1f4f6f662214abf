// Quotients and remainders of x by y. An integer division that is undefined gives some value and no
// fault: kernels/elementwise/binary.h has the checked forms.
#pragma once

#include "simd/map_kernel.h"

namespace sd::formula {

extern const kernels::MapKernel truncatedQuotient;  // x, y
extern const kernels::MapKernel flooredQuotient;    // x, y
extern const kernels::MapKernel safeQuotient;       // x, y: 0 where y is 0; integers truncate

// These are exact.
extern const kernels::MapKernel truncatedRemainder;  // x, y: with the sign of x
extern const kernels::MapKernel flooredRemainder;    // x, y: with the sign of y
extern const kernels::MapKernel nearestRemainder;    // x, y: IEEE 754's remainder

extern const kernels::MapKernel modulo;             // x, y: x - floor(x / y) y, for floats
extern const kernels::MapKernel quotientOverflows;  // x, y: a bool, for integers

// The gradients of x and y, for floats.
extern const kernels::MapKernel quotientGradients;            // x, y, g
extern const kernels::MapKernel safeQuotientGradients;        // x, y, g
extern const kernels::MapKernel truncatedRemainderGradients;  // x, y, g
extern const kernels::MapKernel flooredRemainderGradients;    // x, y, g
extern const kernels::MapKernel nearestRemainderGradients;    // x, y, g

}  // namespace sd::formula
