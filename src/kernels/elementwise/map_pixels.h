#pragma once

#include "kernels/elementwise/map.h"

namespace sd::kernels {

/// As map, for a formula whose three inputs, and whose one or three outputs, are the channels along
/// `axis` of `pixels` and of `out`. `out` may be `pixels`, and must not be empty.
void mapPixels(const MapKernel& kernel, const NDArray& pixels, int axis, const NDArray& out,
               Constants constants = {});

/// The same for a linear map: `matrix` has a row of three weights for each channel of `out`.
void mixPixels(Constants matrix, const NDArray& pixels, int axis, const NDArray& out);

}  // namespace sd::kernels
