#pragma once

#include "ndops/dims.h"
#include "ndops/ndarray.h"

namespace sd::kernels {

/// Which measure of the deviations from the mean is wanted.
struct Spread {
  /// Divides by one less than the number of elements, unless there is only one.
  bool isBiasCorrected = false;

  /// The standard deviation instead of the variance.
  bool isRooted = false;
};

/// The spread of each slice over `axes`, and its mean unless that is null, from one pass in
/// float64. The outputs have one element for each slice, in row-major order, under any dimensions.
/// An empty slice gives NaN. Squares that leave the range do no harm to a result that fits.
void moments(const NDArray& x, AxisSet axes, Spread kind, const NDArray& spread,
             const NDArray* mean = nullptr);

}  // namespace sd::kernels
