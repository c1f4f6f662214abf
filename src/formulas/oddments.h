// What only libnd4j's numbered ops define, with the parameters as "inputs; constants".
#pragma once

#include "simd/map_kernel.h"

namespace sd::formula {

extern const kernels::MapKernel timesOneMinus;     // x
extern const kernels::MapKernel largerMagnitude;   // x, y: with its sign; y on a tie
extern const kernels::MapKernel smallerMagnitude;  // x, y

// For floats only.
extern const kernels::MapKernel timesOneMinusGradient;      // x, g
extern const kernels::MapKernel largerMagnitudeGradients;   // x, y, g
extern const kernels::MapKernel smallerMagnitudeGradients;  // x, y, g
extern const kernels::MapKernel stabilise;                  // x; factor
extern const kernels::MapKernel stabiliseHalf;              // x
extern const kernels::MapKernel setRange;                   // x; low, high
extern const kernels::MapKernel smoothLabel;                // x, amount
extern const kernels::MapKernel replaceNan;                 // x, y
extern const kernels::MapKernel relativeError;              // x, y
extern const kernels::MapKernel differsRelatively;          // x, y; relative, absolute: a bool
extern const kernels::MapKernel logPoisson;                 // count, logRate
extern const kernels::MapKernel fullLogPoisson;             // count, logRate: with Stirling's term

}  // namespace sd::formula
