// The gamma function's relatives, for floats. formulas/special_functions.h defines them.
#pragma once

#include "simd/map_kernel.h"

namespace sd::formula {

extern const kernels::MapKernel logGamma;        // x
extern const kernels::MapKernel digamma;         // x
extern const kernels::MapKernel polygamma;       // n, x
extern const kernels::MapKernel hurwitzZeta;     // s, q
extern const kernels::MapKernel lowerGamma;      // a, x
extern const kernels::MapKernel upperGamma;      // a, x
extern const kernels::MapKernel incompleteBeta;  // a, b, x

extern const kernels::MapKernel logGammaGradient;  // x, g
extern const kernels::MapKernel digammaGradient;   // x, g

// The gradients of the last input before g.
extern const kernels::MapKernel polygammaGradient;       // n, x, g
extern const kernels::MapKernel hurwitzZetaGradient;     // s, q, g
extern const kernels::MapKernel lowerGammaGradient;      // a, x, g
extern const kernels::MapKernel upperGammaGradient;      // a, x, g
extern const kernels::MapKernel incompleteBetaGradient;  // a, b, x, g

}  // namespace sd::formula
