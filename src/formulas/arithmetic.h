// Arithmetic, with the parameters as "inputs; constants". Integers wrap.
#pragma once

#include "kernels/map_kernel.h"

namespace sd::formula {

extern const kernels::MapKernel add;       // x, y
extern const kernels::MapKernel subtract;  // x, y
extern const kernels::MapKernel multiply;  // x, y
extern const kernels::MapKernel negate;    // x
extern const kernels::MapKernel abs;       // x
extern const kernels::MapKernel square;    // x

// For floats only.
extern const kernels::MapKernel quotient;   // x, y
extern const kernels::MapKernel sqrt;       // x
extern const kernels::MapKernel scale;      // x; factor
extern const kernels::MapKernel addScaled;  // x, y; factor: x + factor y

}  // namespace sd::formula
