#pragma once

#include "ndops/dims.h"
#include "ndops/ndarray.h"

namespace sd::kernels {

enum class Running { Sum, Product };

struct ScanMode {
  /// Each result leaves out its own element.
  bool isExclusive = false;

  /// From the end of the slice to its start.
  bool isReversed = false;
};

/// The running total through each slice over `axes`, in row-major order. `out` has x's dimensions,
/// and may be x. Floats are totalled in float64, and integers wrap.
void scan(Running total, ScanMode mode, const NDArray& x, AxisSet axes, const NDArray& out);

/// For float arrays of x's dimensions.
void scanGradient(Running total, ScanMode mode, const NDArray& x, const NDArray& grad, AxisSet axes,
                  const NDArray& gradX);

}  // namespace sd::kernels
