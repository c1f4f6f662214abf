// Exponentials and logarithms. simd/exp_log-inl.h states their errors.
#pragma once

#include "simd/map_kernel.h"

namespace sd::formula {

extern const kernels::MapKernel exp;    // x
extern const kernels::MapKernel expm1;  // x
extern const kernels::MapKernel log;    // x
extern const kernels::MapKernel log1p;  // x

extern const kernels::MapKernel logToBase;           // x, base
extern const kernels::MapKernel expGradient;         // x, g
extern const kernels::MapKernel logGradient;         // x, g
extern const kernels::MapKernel log1pGradient;       // x, g
extern const kernels::MapKernel logToBaseGradients;  // x, base, g

}  // namespace sd::formula
