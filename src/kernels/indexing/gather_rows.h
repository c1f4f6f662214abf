#pragma once

#include "kernels/indexing/slices.h"

namespace sd::kernels {

/// Lays the dense slices of one group of `x` end to end in `y`, on the calling thread.
void gatherRows(const SliceGrid& x, const std::byte* group, Indices indices, std::byte* y);

}  // namespace sd::kernels
