#pragma once

#include <vector>

#include "ndops/ndarray.h"

namespace sd {

/// The dialect lists axes as ints.
inline Dims widened(const std::vector<int>& axes) {
  Dims wide;
  for (const int axis : axes) wide.push_back(axis);
  return wide;
}

/// None stands for all.
inline AxisSet axesOf(const NDArray& array, const NDArray::Axes& axes) {
  return AxisSet::ofOrAll(widened(axes), array.rankOf());
}

}  // namespace sd
