// Tests that give bools, and choices, with the parameters as "inputs; constants".
#pragma once

#include "simd/map_kernel.h"

namespace sd::formula {

extern const kernels::MapKernel equal;        // x, y
extern const kernels::MapKernel notEqual;     // x, y
extern const kernels::MapKernel less;         // x, y
extern const kernels::MapKernel lessOrEqual;  // x, y

// Every value but `falsehood` is true.
extern const kernels::MapKernel logicalAnd;  // x, y; falsehood
extern const kernels::MapKernel logicalOr;   // x, y; falsehood
extern const kernels::MapKernel logicalXor;  // x, y; falsehood

// The same with 0 as false, giving the numbers 1 and 0.
extern const kernels::MapKernel numericAnd;  // x, y
extern const kernels::MapKernel numericOr;   // x, y
extern const kernels::MapKernel numericXor;  // x, y

// For floats only.
extern const kernels::MapKernel isNan;        // x
extern const kernels::MapKernel isInfinite;   // x
extern const kernels::MapKernel isFinite;     // x
extern const kernels::MapKernel isNotFinite;  // x

extern const kernels::MapKernel select;   // condition, x, y: x where condition is not 0
extern const kernels::MapKernel maximum;  // x, y: y if either is NaN
extern const kernels::MapKernel minimum;  // x, y: y if either is NaN

// The gradients of x and y, for floats. On a tie both get all of g.
extern const kernels::MapKernel maximumGradients;  // x, y, g
extern const kernels::MapKernel minimumGradients;  // x, y, g

extern const kernels::MapKernel largerMagnitude;   // x, y: with its sign; y on a tie
extern const kernels::MapKernel smallerMagnitude;  // x, y

// For floats only.
extern const kernels::MapKernel largerMagnitudeGradients;   // x, y, g
extern const kernels::MapKernel smallerMagnitudeGradients;  // x, y, g
extern const kernels::MapKernel replaceNan;                 // x, y: y where x is NaN
extern const kernels::MapKernel relativeError;              // x, y
extern const kernels::MapKernel differsRelatively;          // x, y; relative, absolute: a bool

}  // namespace sd::formula
