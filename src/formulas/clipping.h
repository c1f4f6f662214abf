// Clipping, with the parameters as "inputs; constants". A slice is clipped when its norm over
// `divisor` exceeds `limit`.
#pragma once

#include "simd/map_kernel.h"

namespace sd::formula {

extern const kernels::MapKernel clip;               // x, low, high
extern const kernels::MapKernel clipGradient;       // x, g, low, high
extern const kernels::MapKernel gradientWhereLess;  // g, a, b
extern const kernels::MapKernel weightedPair;       // x, g; weightOfX, weightOfG
extern const kernels::MapKernel clipFactor;         // sumOfSquares; limit, divisor
extern const kernels::MapKernel
    clipByNormGradient;  // x, g, sumOfSquares, sumOfProducts; limit, divisor

// The same for an x that was divided by `unit` before the sums were taken.
extern const kernels::MapKernel clipInUnits;  // x itself, sumOfSquares, unit; limit, divisor
extern const kernels::MapKernel
    clipInUnitsGradient;  // as clipByNormGradient, with unit after the sums

// For floats only: how far x lies outside the range, or 0.
extern const kernels::MapKernel gapToRange;  // x, low, high

// libnd4j's numbered transforms Stabilize, StabilizeFP16 and SetRange, for floats.
extern const kernels::MapKernel stabilise;      // x; factor
extern const kernels::MapKernel stabiliseHalf;  // x
extern const kernels::MapKernel setRange;       // x; low, high

}  // namespace sd::formula
