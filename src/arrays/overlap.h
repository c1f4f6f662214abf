#pragma once

#include <algorithm>

#include "ndops/ndarray.h"

namespace sd {

/// The address of the element at `offset`, as a number.
inline LongType addressAt(const NDArray& array, LongType offset) {
  return reinterpret_cast<LongType>(array.bytes()) +
         offset * std::max(elementSize(array.dataType()), 1);
}

/// Whether the address ranges of two arrays meet. Interleaved views count as overlapping.
inline bool mayOverlap(const NDArray& a, const NDArray& b) {
  return addressAt(a, a.shape().offsetsBegin()) < addressAt(b, b.shape().offsetsEnd()) &&
         addressAt(b, b.shape().offsetsBegin()) < addressAt(a, a.shape().offsetsEnd()) &&
         !a.isEmpty() && !b.isEmpty();
}

/// Whether each element of `a` occupies the very bytes of the same element of `b`.
inline bool isSameMemory(const NDArray& a, const NDArray& b) {
  if (a.bytes() != b.bytes() || !a.isSameShape(b)) return false;
  if (elementSize(a.dataType()) != elementSize(b.dataType())) return false;

  for (int axis = 0; axis < a.rankOf(); ++axis) {
    if (a.dims()[axis] > 1 && a.strides()[axis] != b.strides()[axis]) return false;
  }
  return true;
}

/// Whether a stride of 0 makes several elements share an address.
inline bool repeatsElements(const Shape& shape) {
  if (shape.isContiguous()) return false;

  for (int axis = 0; axis < shape.rank(); ++axis) {
    if (shape.dims()[axis] > 1 && shape.strides()[axis] == 0) return true;
  }
  return false;
}

}  // namespace sd
