// Other ways to look at an array's memory. All check their arguments, and none copies unless it
// says so. Axes are in [0, rank): see normalizeAxis.
#pragma once

#include <optional>

#include "ndops/export.h"
#include "ndops/ndarray.h"

namespace sd::views {

/// Axis k of the result is axis `axes[k]` of `array`; negative axes count from the end.
NDOPS_API NDArray permute(const NDArray& array, DimSpan axes);

/// All axes reversed.
NDOPS_API NDArray transpose(const NDArray& array);

/// `axes` moved behind the others; both groups keep their order.
NDOPS_API NDArray moveToBack(const NDArray& array, AxisSet axes);

/// `count` indices along `axis`, from `start` in steps of `step`, which may be negative.
NDOPS_API NDArray slice(const NDArray& array, int axis, LongType start, LongType count,
                        LongType step = 1);

/// The sub-array at one index of `axis`, without that axis.
NDOPS_API NDArray pick(const NDArray& array, int axis, LongType index);

/// With a new axis of size 1 at `position`, in [0, rank].
NDOPS_API NDArray insertAxis(const NDArray& array, int position);

/// Stretched to `dims` by NumPy's rules. Surplus leading axes of size 1 are dropped.
NDOPS_API NDArray broadcast(const NDArray& array, DimSpan dims);

/// The same elements in row-major order under other dimensions, if the strides allow it.
NDOPS_API std::optional<NDArray> tryReshape(const NDArray& array, DimSpan dims);

/// As tryReshape, but a copy where no view exists: for reading only.
NDOPS_API NDArray reshape(const NDArray& array, DimSpan dims);

/// `array` under the dimensions of `partner`, for reading the two position by position. It must
/// have as many elements as `partner`, or a single one, which is repeated.
NDOPS_API NDArray pairWith(const NDArray& array, const NDArray& partner);

}  // namespace sd::views
