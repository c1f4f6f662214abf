// The order in which an array's axes lie in memory.
#pragma once

#include <algorithm>
#include <cstdlib>

#include "ndops/views.h"

namespace sd {

/// From the outermost axis to the innermost. One that is broadcast or of size 1 keeps its place.
inline Dims axisOrderOf(const NDArray& array) {
  Dims order;
  Dims placed;
  for (int axis = 0; axis < array.rankOf(); ++axis) {
    order.push_back(axis);
    if (array.dims()[axis] > 1 && array.strides()[axis] != 0) placed.push_back(axis);
  }

  Dims sorted = placed;
  std::ranges::sort(sorted, [&](LongType first, LongType second) {
    const auto strideOf = [&](LongType axis) { return std::abs(array.strides()[axis]); };
    return strideOf(first) != strideOf(second) ? strideOf(first) > strideOf(second)
                                               : first < second;
  });
  for (int k = 0; k < placed.size(); ++k) order[placed[k]] = sorted[k];
  return order;
}

/// Whether the elements fill their memory, in any order of the axes.
inline bool isDenseInSomeOrder(const NDArray& array) {
  return array.shape().isContiguous() ||
         views::permute(array, axisOrderOf(array)).shape().isContiguous();
}

/// An uninitialised dense array whose axes lie in `order`.
inline NDArray newArrayInOrder(DataType type, DimSpan dims, DimSpan order) {
  const NDArray memory = NDArray::uninitialized(Shape::vector(type, productOf(dims)));
  Dims strides = dims;
  LongType stride = 1;
  for (int k = order.size() - 1; k >= 0; --k) {
    strides[order[k]] = stride;
    stride = checkedProduct(stride, std::max<LongType>(dims[order[k]], 1));
  }
  return memory.view(Shape(type, dims, strides, 'c'));
}

}  // namespace sd
