// Arithmetic, with the parameters as "inputs; constants". Integers wrap.
#pragma once

#include "simd/map_kernel.h"

namespace sd::formula {

extern const kernels::MapKernel add;                // x, y
extern const kernels::MapKernel subtract;           // x, y
extern const kernels::MapKernel multiply;           // x, y
extern const kernels::MapKernel negate;             // x
extern const kernels::MapKernel abs;                // x
extern const kernels::MapKernel square;             // x
extern const kernels::MapKernel sign;               // x
extern const kernels::MapKernel timesOneMinus;      // x: x (1 - x)
extern const kernels::MapKernel squaredDifference;  // x, y

// For floats only.
extern const kernels::MapKernel quotient;    // x, y
extern const kernels::MapKernel sqrt;        // x
extern const kernels::MapKernel scale;       // x; factor
extern const kernels::MapKernel addScaled;   // x, y; factor: x + factor y
extern const kernels::MapKernel reciprocal;  // x
extern const kernels::MapKernel rsqrt;       // x
extern const kernels::MapKernel affine;      // x; factor, offset

// Gradients, for floats. Those of two inputs give that of x and that of y.
extern const kernels::MapKernel absGradient;                 // x, g
extern const kernels::MapKernel squareGradient;              // x, g
extern const kernels::MapKernel timesOneMinusGradient;       // x, g
extern const kernels::MapKernel reciprocalGradient;          // x, g
extern const kernels::MapKernel sqrtGradient;                // x, g
extern const kernels::MapKernel rsqrtGradient;               // x, g
extern const kernels::MapKernel productGradients;            // x, y, g
extern const kernels::MapKernel squaredDifferenceGradients;  // x, y, g

}  // namespace sd::formula
