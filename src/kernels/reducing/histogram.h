// Counting elements in bins of equal width, one for each element of `counts`. Integers are binned
// exactly, and NaN is in no bin.
#pragma once

#include "ndops/ndarray.h"

namespace sd::kernels {

/// Between the two values of `range`. Elements outside it count in the bins at its ends.
void histogram(const NDArray& x, const NDArray& range, const NDArray& counts);

/// Between x's smallest and largest element, which must be finite. If equal, all are in bin 0.
void histogram(const NDArray& x, const NDArray& counts);

}  // namespace sd::kernels
