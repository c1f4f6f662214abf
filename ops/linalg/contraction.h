#pragma once

#include "ndops/ndarray.h"

namespace sd::ops::linalg {

/// c = a b, element by element, summed over the axes on which c has size 1. The three have one
/// rank, and each axis has one size, or size 1 in those that do not vary along it. They may have
/// any strides and dtypes.
void contract(const NDArray& a, const NDArray& b, const NDArray& c);

/// The same for a single factor.
void sumInto(const NDArray& a, const NDArray& c);

}  // namespace sd::ops::linalg
