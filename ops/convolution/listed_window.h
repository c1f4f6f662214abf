// The window of the ops that take channels-first images with one to three spatial axes. Their last
// integer arguments are lists, each with a number for every spatial axis: the strides, the pads
// before, the pads after and the dilations. Some ops have further lists around these.
#pragma once

#include "ops/convolution/geometry.h"

namespace sd::ops {

/// Padding that gives ceil(length / stride) windows. Upper puts an odd cell after the image.
enum class AutoPad { None, SameUpper, SameLower };

AutoPad autoPadArg(const Context& block, int index);

/// Throws unless there are one to three.
int spatialRankOf(const NDArray& images);

/// Channels-first images or weights under the kernels' five axes.
NDArray withThreeSpatialAxes(const NDArray& array);

/// [first, second], and then `lengths` along as many of D, H and W as there are.
Dims imageDims(LongType first, LongType second, DimSpan lengths, int spatialRank);

/// The integer arguments from `first` on.
DimSpan intsFrom(const Context& block, int first);

class ListedWindow {
 public:
  /// `lists` are the four, or none for the defaults. `kernel` has a size for each spatial axis.
  ListedWindow(DimSpan kernel, DimSpan lists, AutoPad autoPad = AutoPad::None);

  /// With `ceilMode` the last window may overhang the padding, as long as it does not start in it.
  kernels::Window over(DimSpan inputs, bool ceilMode = false) const;

  /// The window of a transposed convolution, whose own input is this window's output. `extra`
  /// lengthens the result, and `wanted` sets its lengths in place of the pads. Either may be empty.
  kernels::Window under(DimSpan outputs, DimSpan extra = {}, DimSpan wanted = {}) const;

  /// How many taps of the last window along an axis lie beyond the padding.
  LongType tapsOverhanging(const kernels::Window& window, int axis) const;

 private:
  /// The position of the first spatial axis among the three.
  int first_;
  AutoPad autoPad_;
  kernels::Window given_;
  std::array<LongType, kernels::kSpatialAxes> padsAfter_ = {};
};

inline constexpr const char* kAnyImages = "[N, C] and 1 to 3 spatial axes";
inline constexpr const char* kWindowLists =
    "the strides, pads before, pads after and dilations, each for every spatial axis; or nothing";

void describeAutoPad(OpDescription& op);

}  // namespace sd::ops
