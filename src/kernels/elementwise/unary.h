// What named and numbered ops of one array share.
#pragma once

#include "formulas/arithmetic.h"
#include "kernels/elementwise/map.h"
#include "kernels/moving/copy.h"

namespace sd::kernels {

inline void oneMinus(const NDArray& x, const NDArray& z) {
  map(formula::subtract, {Literal(1), x}, {z}, {}, x.dataType());
}

/// For a rounding formula, which leaves integers as they are.
inline void mapRounding(const MapKernel& kernel, const NDArray& x, const NDArray& z) {
  if (!isFloat(x.dataType())) return copy(x, z);
  map(kernel, {x}, {z});
}

/// For a test of NaN and infinity, which takes every integer for an ordinary number.
inline void mapClassification(const MapKernel& kernel, const NDArray& x, const NDArray& z) {
  map(kernel, {x}, {z}, {}, isFloat(x.dataType()) ? x.dataType() : FLOAT32);
}

}  // namespace sd::kernels
