// Parts of gated recurrent cells, for floats. A gate is a value between 0 and 1.
#pragma once

#include "simd/map_kernel.h"

namespace sd::formula {

extern const kernels::MapKernel biasedGate;  // sum, bias
extern const kernels::MapKernel gatedBlend;  // gate, a, b: a where the gate is 1, b where it is 0
extern const kernels::MapKernel gatedSum;    // gate, a, b: gate a + b

/// gate, a, b, g: the gradients of b and of the gate's sum.
extern const kernels::MapKernel gatedBlendGradient;

/// gate, c, x, mask: the blend of tanh(c) mask and x.
extern const kernels::MapKernel sruOutput;

/// gate, c, x, mask, g: the gradients of x, of the gate's sum and of c.
extern const kernels::MapKernel sruOutputGradient;

}  // namespace sd::formula
