// Exponentials and logarithms. simd/exp_log-inl.h states their errors.
#pragma once

#include "kernels/map_kernel.h"

namespace sd::formula {

extern const kernels::MapKernel exp;    // x
extern const kernels::MapKernel expm1;  // x
extern const kernels::MapKernel log;    // x
extern const kernels::MapKernel log1p;  // x

}  // namespace sd::formula
