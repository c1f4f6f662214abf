#pragma once

#include <vector>

#include "ndops/dims.h"

namespace sd {

/// The dialect lists axes as ints.
inline Dims widened(const std::vector<int>& axes) {
  Dims wide;
  for (const int axis : axes) wide.push_back(axis);
  return wide;
}

}  // namespace sd
