// The error function, and the activation built on it. The errors are bounds that
// tests/kernels/accuracy_test.cpp checks on every target.
#pragma once

#include "simd/map_kernel.h"

namespace sd::formula {

extern const kernels::MapKernel erf;   // x: within 2 ULP
extern const kernels::MapKernel erfc;  // x: within 4 ULP
extern const kernels::MapKernel gelu;  // x

extern const kernels::MapKernel erfGradient;   // x, g
extern const kernels::MapKernel erfcGradient;  // x, g
extern const kernels::MapKernel geluGradient;  // x, g

}  // namespace sd::formula
