// argmax and its relatives. A position counts in row-major order within its slice, and `positions`
// has one element for each slice, in row-major order, under any dimensions.
#pragma once

#include "ndops/dims.h"
#include "ndops/ndarray.h"

namespace sd::kernels {

enum class Extreme { Largest, Smallest, LargestMagnitude, SmallestMagnitude };

/// The first of equal extremes wins. NaN never does, and a slice of nothing else gives 0. Throws
/// if the slices are empty.
void locateExtremes(Extreme extreme, const NDArray& x, AxisSet axes, const NDArray& positions);

enum class Occurrence { First, Last };

/// Where the bool array `matches` is true; or -1 if nowhere.
void locateMatches(Occurrence occurrence, const NDArray& matches, AxisSet axes,
                   const NDArray& positions);

/// The inverse: fills `target` with zeros, but for one of `values` in each slice. `positions` is
/// int64, and both have size 1 on `axes`.
void placeInSlices(const NDArray& values, const NDArray& positions, AxisSet axes,
                   const NDArray& target);

/// The gradient of each slice's extreme, which all goes to the element that locateExtremes finds.
/// `g` has size 1 on `axes`.
void extremeGradient(Extreme extreme, const NDArray& x, const NDArray& g, AxisSet axes,
                     const NDArray& gradX);

}  // namespace sd::kernels
