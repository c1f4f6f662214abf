// Pools regions of images x [N, C, H, W] into y [K, C, h, w]. The arrays may have any strides and
// float dtypes.
#pragma once

#include "kernels/resampling/axis_taps.h"
#include "ndops/function_ref.h"
#include "ndops/ndarray.h"

namespace sd::kernels {

/// Each of its h by w bins reads all pairs of a tap of its row and a tap of its column, weighted by
/// both. A bin without any gives 0.
struct Region {
  LongType image;
  AxisTaps rows;
  AxisTaps columns;
};

struct RegionPooling {
  /// Or else the sum.
  bool takesMaximum;

  /// It may be called on any thread, and more than once for a region.
  FunctionRef<Region(LongType)> regionAt;
};

void poolRegions(const RegionPooling& pooling, const NDArray& x, const NDArray& y);

/// `g` is the gradient of y. Among equal maxima, the first gets it all.
void poolRegionsGradient(const RegionPooling& pooling, const NDArray& x, const NDArray& g,
                         const NDArray& dx);

}  // namespace sd::kernels
