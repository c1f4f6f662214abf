#include "ndops/dims.h"

#include <algorithm>

namespace sd {
namespace {

/// Dimension `k` counting from the last, where missing ones are 1.
LongType fromBack(DimSpan dims, int k) {
  return k < dims.size() ? dims[dims.size() - 1 - k] : 1;
}

}  // namespace

Dims reducedDims(DimSpan dims, AxisSet axes, bool keepDims) {
  Dims result;
  for (int axis = 0; axis < dims.size(); ++axis) {
    if (!axes.contains(axis)) {
      result.push_back(dims[axis]);
    } else if (keepDims) {
      result.push_back(1);
    }
  }
  return result;
}

LongType lengthAlong(DimSpan dims, AxisSet axes) {
  LongType length = 1;
  for (int axis = 0; axis < dims.size(); ++axis) {
    if (axes.contains(axis)) length = checkedProduct(length, dims[axis]);
  }
  return length;
}

bool areBroadcastable(DimSpan a, DimSpan b) {
  for (int k = 0; k < std::min(a.size(), b.size()); ++k) {
    const LongType left = fromBack(a, k);
    const LongType right = fromBack(b, k);
    if (left != right && left != 1 && right != 1) return false;
  }
  return true;
}

Dims broadcastDims(DimSpan a, DimSpan b) {
  require(areBroadcastable(a, b), "the shapes {} and {} cannot be broadcast together", a, b);

  Dims result;
  for (int k = std::max(a.size(), b.size()) - 1; k >= 0; --k) {
    result.push_back(fromBack(a, k) == 1 ? fromBack(b, k) : fromBack(a, k));
  }
  return result;
}

}  // namespace sd
