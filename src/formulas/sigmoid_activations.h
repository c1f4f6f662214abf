// Activations that are built on the sigmoid, with their parameters as "inputs; constants".
#pragma once

#include "simd/map_kernel.h"

namespace sd::formula {

extern const kernels::MapKernel swish;               // x; beta: x sigmoid(beta x)
extern const kernels::MapKernel swishGradient;       // x, g; beta
extern const kernels::MapKernel tanhGelu;            // x
extern const kernels::MapKernel tanhGeluGradient;    // x, g
extern const kernels::MapKernel mish;                // x
extern const kernels::MapKernel mishGradient;        // x, g
extern const kernels::MapKernel logSigmoid;          // x
extern const kernels::MapKernel logSigmoidGradient;  // x, g
extern const kernels::MapKernel scaledTanh;          // x; alpha, beta: alpha tanh(beta x)
extern const kernels::MapKernel scaledTanhGradient;  // x, g; alpha, beta

/// The beta with which swish approximates gelu.
inline constexpr double kSigmoidGeluBeta = 1.702;

}  // namespace sd::formula
