// Sorting and selecting within slices, for any dtype but strings. A slice is the sub-array that
// some axes span, read in row-major order. Equal elements keep their order, -0 equals 0, and NaN
// counts as larger than everything.
#pragma once

#include "ndops/dims.h"
#include "ndops/ndarray.h"

namespace sd::kernels {

enum class SortOrder { Ascending, Descending };

/// Sorts each slice in place.
void sort(const NDArray& keys, AxisSet axes, SortOrder order);

/// The same, and moves the elements of `values`, which has the keys' dimensions, with their keys.
void sortByKey(const NDArray& keys, const NDArray& values, AxisSet axes, SortOrder order);

/// Element `n` of each sorted slice, and where it lies in the unsorted one. The outputs have one
/// element for each slice, in row-major order. Either may be null.
void selectNth(const NDArray& x, AxisSet axes, LongType n, SortOrder order, const NDArray* values,
               const NDArray* positions);

}  // namespace sd::kernels
