// Operations on the bits of integers.
#pragma once

#include "simd/map_kernel.h"

namespace sd::formula {

extern const kernels::MapKernel bitwiseAnd;     // x, y
extern const kernels::MapKernel bitwiseOr;      // x, y
extern const kernels::MapKernel bitwiseXor;     // x, y
extern const kernels::MapKernel differingBits;  // x, y: how many there are

// A count that is negative, or not less than the width, shifts every bit out.
extern const kernels::MapKernel shiftLeft;   // x, count
extern const kernels::MapKernel shiftRight;  // x, count: arithmetic if x is signed

// The count is taken modulo the width.
extern const kernels::MapKernel rotateLeft;   // x, count
extern const kernels::MapKernel rotateRight;  // x, count

}  // namespace sd::formula
