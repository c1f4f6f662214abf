// The kernels of the built-in activations' gradients, under libnd4j's names.
#pragma once

#include "ndops/export.h"
#include "ndops/ndarray.h"

namespace sd::ops::helpers {

NDOPS_API void seluDerivative(LaunchContext*, const NDArray* input, const NDArray* gradient,
                              const NDArray* output);

}  // namespace sd::ops::helpers
