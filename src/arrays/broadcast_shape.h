#pragma once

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

}  // namespace sd
