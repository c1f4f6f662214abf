// What named and numbered ops of one array share.
#pragma once

#include "formulas/arithmetic.h"
#include "kernels/elementwise/map.h"
#include "kernels/moving/copy.h"
#include "ndops/views.h"

namespace sd::kernels {

/// `g` under the dimensions of `x`. It has x's dtype, and as many elements or just one.
inline NDArray gradientFor(const NDArray& x, const NDArray& g) {
  require(g.dataType() == x.dataType(), "the gradient must be {} like x, got {}", x.dataType(),
          g.dataType());

  // As in libnd4j, a scalar takes the first of any number of gradients.
  if (x.shape().isScalarLike() && !g.isEmpty()) return g.view(x.shape().dense());
  return views::pairWith(g, x);
}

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
