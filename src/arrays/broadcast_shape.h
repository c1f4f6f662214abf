#pragma once

#include <algorithm>

#include "ndops/shape.h"

namespace sd {

/// libnd4j's broadcasting: NumPy's, except that [], [1] and [1, 1] all count as scalars and that
/// the rank-0 empty shape swallows any other. Throws if the two do not fit.
inline Shape broadcastShape(const Shape& x, const Shape& y, DataType type) {
  if (x.isShapeless() || y.isShapeless()) return Shape::shapeless(type);

  const Shape& higher = y.rank() > x.rank() ? y : x;
  if (!x.isEmpty() && !y.isEmpty() && x.isScalarLike() != y.isScalarLike()) {
    return (x.isScalarLike() ? y : x).dense(type);
  }
  return {type, broadcastDims(x.dims(), y.dims()), higher.order()};
}

/// Whether `other` is broadcast to `dims` without adding to them.
inline bool fitsInto(DimSpan other, DimSpan dims) {
  if (other.size() > dims.size()) return false;
  return std::ranges::equal(
      other, dims.from(dims.size() - other.size()),
      [](LongType own, LongType extent) { return own == 1 || own == extent; });
}

}  // namespace sd
