#pragma once

#include "ndops/ndarray.h"

namespace sd::kernels {

/// The engine of copy(), for a target that is not empty and shares no element with the source.
///
/// The elements are cut into boxes that are a few cache lines long in the memory of both arrays,
/// whatever axes that takes. Threads share the boxes, and each box is moved as a stack of planes.
void copyInTiles(const NDArray& source, const NDArray& target);

}  // namespace sd::kernels
