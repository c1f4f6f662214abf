// Rectifiers with a curved part, and their gradients, with the parameters as "inputs; constants".
#pragma once

#include "simd/map_kernel.h"

namespace sd::formula {

extern const kernels::MapKernel hardSwish;          // x
extern const kernels::MapKernel hardSwishGradient;  // x, g
extern const kernels::MapKernel celu;               // x; alpha
extern const kernels::MapKernel celuGradient;       // x, g; alpha

}  // namespace sd::formula
