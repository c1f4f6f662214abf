// The step sizes of gradient descent, with the parameters as "inputs; constants".
#pragma once

#include "simd/map_kernel.h"

namespace sd::formula {

extern const kernels::MapKernel adaptGain;  // gain, gradient, increment; rise, decay, least

}  // namespace sd::formula
