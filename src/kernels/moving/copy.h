#pragma once

#include "ndops/ndarray.h"

namespace sd::kernels {

/// Fills `target` from `source`, which is broadcast to its shape and converted to its dtype. The
/// two may be the same memory, but must not overlap in any other way.
void copy(const NDArray& source, const NDArray& target);

/// Pairs the elements in row-major order instead: `source` has as many as `target`, or just one.
/// The two may overlap.
void assign(const NDArray& source, const NDArray& target);

}  // namespace sd::kernels
