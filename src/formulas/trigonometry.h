// Circular and hyperbolic functions of floats, over the whole range and for every special value.
// The errors are bounds that tests/kernels/accuracy_test.cpp checks on every target.
#pragma once

#include "simd/map_kernel.h"

namespace sd::formula {

extern const kernels::MapKernel sin;    // x: within 2 ULP
extern const kernels::MapKernel cos;    // x: within 2 ULP
extern const kernels::MapKernel tan;    // x: within 4 ULP
extern const kernels::MapKernel asin;   // x: within 2.5 ULP
extern const kernels::MapKernel acos;   // x: within 1.5 ULP
extern const kernels::MapKernel atan;   // x: within 2.5 ULP
extern const kernels::MapKernel atan2;  // y, x: within 3 ULP
extern const kernels::MapKernel sinh;   // x: within 2.5 ULP
extern const kernels::MapKernel cosh;   // x: within 2 ULP
extern const kernels::MapKernel asinh;  // x: within 2.5 ULP
extern const kernels::MapKernel acosh;  // x: within 3 ULP
extern const kernels::MapKernel atanh;  // x: within 2.5 ULP

extern const kernels::MapKernel sinGradient;     // x, g
extern const kernels::MapKernel cosGradient;     // x, g
extern const kernels::MapKernel tanGradient;     // x, g
extern const kernels::MapKernel asinGradient;    // x, g
extern const kernels::MapKernel acosGradient;    // x, g
extern const kernels::MapKernel atanGradient;    // x, g
extern const kernels::MapKernel atan2Gradients;  // y, x, g: those of y and x
extern const kernels::MapKernel sinhGradient;    // x, g
extern const kernels::MapKernel coshGradient;    // x, g
extern const kernels::MapKernel asinhGradient;   // x, g
extern const kernels::MapKernel acoshGradient;   // x, g
extern const kernels::MapKernel atanhGradient;   // x, g

}  // namespace sd::formula
