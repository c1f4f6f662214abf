// Discrete Fourier transforms of any length, in O(n log n). A complex number is a
// last axis of 2, and a last axis of 1 is its real part alone.
#pragma once

#include "ndops/ndarray.h"

namespace sd::ops::fourier {

struct Transform {
  /// The adjoint, which gives a gradient.
  Transform reversed() const { return {length, !hasPositiveExponent, scale}; }

  LongType length;
  bool hasPositiveExponent = false;
  double scale = 1;
};

/// Along the last axis but one. The source is cut or padded with zeros to the transform's length,
/// and so is the result to the target's. Both may have any strides and float dtype, of which the
/// wider sets the precision.
void apply(const Transform& transform, const NDArray& source, const NDArray& target);

}  // namespace sd::ops::fourier
