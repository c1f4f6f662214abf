// The weights and bias of the convolutions that take any spatial rank.
#pragma once

#include "ops/convolution/listed_window.h"

namespace sd::ops {

/// Throws unless `w` is [M, C / groups, kernel...], or [C, M / groups, kernel...] if transposed,
/// and `bias` is null or [M]. Returns M.
inline LongType checkFilters(const NDArray& x, const NDArray& w, const NDArray* bias,
                             LongType groups, bool isTransposed) {
  requireRank("w", w, 2 + spatialRankOf(x));
  requireTypeLike("w", w, "x", x);
  require(groups >= 1 && w.sizeAt(0) % groups == 0,
          "groups must be positive and divide the first axis of w, got {} and shape {}", groups,
          w.dims());

  const LongType grouped = checkedProduct(w.sizeAt(1), groups);
  const LongType read = isTransposed ? w.sizeAt(0) : grouped;
  const LongType written = isTransposed ? grouped : w.sizeAt(0);
  require(x.sizeAt(1) == read,
          "x must have {} channels for w of shape {} and groups {}, got shape {}", read, w.dims(),
          groups, x.dims());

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
