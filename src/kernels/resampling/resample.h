// Separable resampling of images, which are [B, H, W, C] arrays of any strides and dtype.
#pragma once

#include "kernels/resampling/axis_taps.h"
#include "ndops/ndarray.h"

namespace sd::kernels {

/// `rows` and `columns` are of one kind, and have as many outputs as `out` has rows and columns.
/// Blends are made in float64 if `out` has that dtype, and otherwise in float32.
void resample(const NDArray& images, const AxisTaps& rows, const AxisTaps& columns,
              const NDArray& out);

/// The adjoint: adds to `images` what `gradient` sends back through the same taps.
void addResampleGradient(const NDArray& gradient, const AxisTaps& rows, const AxisTaps& columns,
                         const NDArray& images);

}  // namespace sd::kernels
