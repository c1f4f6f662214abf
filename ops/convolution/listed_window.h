// What the ops with a kernels::ListedWindow share.
#pragma once

#include "ops/convolution/geometry.h"

namespace sd::ops {

using kernels::AutoPad;
using kernels::ListedWindow;

AutoPad autoPadArg(const Context& block, int index);

/// Throws unless there are one to three.
inline int spatialRankOf(const NDArray& images) {
  return kernels::spatialRankOf(images.dims());
}

/// Channels-first images or weights under the kernels' five axes.
NDArray withThreeSpatialAxes(const NDArray& array);

/// [first, second], and then `lengths` along as many of D, H and W as there are.
Dims imageDims(LongType first, LongType second, DimSpan lengths, int spatialRank);

/// The integer arguments from `first` on.
DimSpan intsFrom(const Context& block, int first);

inline constexpr const char* kAnyImages = "[N, C] and 1 to 3 spatial axes";
inline constexpr const char* kWindowLists =
    "the strides, pads before, pads after and dilations, each for every spatial axis; or nothing";

void describeAutoPad(OpDescription& op);

}  // namespace sd::ops
