// Arithmetic, with the parameters as "inputs; constants". Integers wrap.
#pragma once

#include "kernels/map_kernel.h"

namespace sd::formula {

extern const kernels::MapKernel multiply;  // x, y
extern const kernels::MapKernel abs;       // x

}  // namespace sd::formula
