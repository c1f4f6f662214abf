// Activations and their gradients, with their parameters as "inputs; constants". x is always the
// forward input, and g the incoming gradient.
#pragma once

#include "simd/map_kernel.h"

namespace sd::formula {

extern const kernels::MapKernel relu;                    // x; cutoff
extern const kernels::MapKernel relu6;                   // x; cutoff
extern const kernels::MapKernel relu6Gradient;           // x, g; cutoff
extern const kernels::MapKernel thresholdedRelu;         // x; theta
extern const kernels::MapKernel thresholdGradient;       // x, g; theta
extern const kernels::MapKernel leakyRelu;               // x, alpha
extern const kernels::MapKernel leakyReluGradient;       // x, g, alpha
extern const kernels::MapKernel leakyReluAlphaGradient;  // x, g
extern const kernels::MapKernel crelu;                   // x
extern const kernels::MapKernel creluGradient;           // x, positiveG, negativeG
extern const kernels::MapKernel elu;                     // x; alpha
extern const kernels::MapKernel eluGradient;             // x, g; alpha
extern const kernels::MapKernel selu;                    // x
extern const kernels::MapKernel seluGradient;            // x, g
extern const kernels::MapKernel sigmoid;                 // x
extern const kernels::MapKernel sigmoidGradient;         // x, g
extern const kernels::MapKernel hardSigmoid;             // x
extern const kernels::MapKernel hardSigmoidGradient;     // x, g
extern const kernels::MapKernel tanh;                    // x
extern const kernels::MapKernel tanhGradient;            // x, g
extern const kernels::MapKernel hardTanh;                // x
extern const kernels::MapKernel hardTanhGradient;        // x, g
extern const kernels::MapKernel rationalTanh;            // x
extern const kernels::MapKernel rationalTanhGradient;    // x, g
extern const kernels::MapKernel rectifiedTanh;           // x
extern const kernels::MapKernel rectifiedTanhGradient;   // x, g
extern const kernels::MapKernel softplus;                // x
extern const kernels::MapKernel softplusGradient;        // x, g
extern const kernels::MapKernel softsign;                // x
extern const kernels::MapKernel softsignGradient;        // x, g
extern const kernels::MapKernel cube;                    // x
extern const kernels::MapKernel cubeGradient;            // x, g

}  // namespace sd::formula
