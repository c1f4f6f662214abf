// The weights and bias of the convolutions that take any spatial rank.
#pragma once

#include "ops/convolution/listed_window.h"

namespace sd::ops {

/// Throws unless `w` is [M, C / groups, kernel...], or [C, M / groups, kernel...] if transposed,
/// and `bias` is null or [M]. Returns M.
inline LongType checkFilters(const NDArray& x, const NDArray& w, const NDArray* bias,
                             LongType groups, bool isTransposed) {
  const LongType written = kernels::checkFilterDims(x.dims(), w.dims(), groups, isTransposed);
  requireTypeLike("w", w, "x", x);
  if (bias != nullptr) {
    requireDims("bias", *bias, {written});
    requireTypeLike("bias", *bias, "x", x);
  }
  return written;
}

/// For a bias that further inputs may follow, so that an empty one stands for none.
inline const NDArray* biasUnlessEmpty(const Context& block, int index) {
  return block.width() > index && !block.input(index).isEmpty() ? &block.input(index) : nullptr;
}

}  // namespace sd::ops
