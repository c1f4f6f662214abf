#pragma once

#include "kernels/indexing/slices.h"

namespace sd::kernels {

/// y[before..., k, after...] = x[before..., indices[k], after...]. `y` has that many elements under
/// any dimensions, in any dtype, and does not overlap `x`.
void gather(const NDArray& x, IndexedAxes axes, Indices indices, const NDArray& y);

/// The same into a new row-major array of `type`, with one axis in the place of the indexed ones.
NDArray gathered(const NDArray& x, IndexedAxes axes, Indices indices, DataType type);

}  // namespace sd::kernels
