// The window of the ops that take channels-first images with one to three spatial axes. Their last
// integer arguments are lists, each with a number for every spatial axis: the strides, the pads
// before, the pads after and the dilations. Some ops have further lists around these.
#pragma once

#include "kernels/windows/window.h"

namespace sd::kernels {

/// These throw unless the arguments, and the lengths, of the axis at `position` in a window are in
/// range.
void checkWindowAxis(const WindowAxis& axis, int position);
void checkWindowLengths(const WindowAxis& axis, int position);

/// Padding that gives ceil(length / stride) windows. Upper puts an odd cell after the image.
enum class AutoPad { None, SameUpper, SameLower };

AutoPad autoPadFromCode(LongType code);

/// Of channels-first images. Throws unless there are one to three.
int spatialRankOf(DimSpan images);

class ListedWindow {
 public:
  /// `lists` are the four, or none for the defaults. `kernel` has a size for each spatial axis.
  ListedWindow(DimSpan kernel, DimSpan lists, AutoPad autoPad = AutoPad::None);

  /// With `ceilMode` the last window may overhang the padding, as long as it does not start in it.
  Window over(DimSpan inputs, bool ceilMode = false) const;

  /// The window of a transposed convolution, whose own input is this window's output. `extra`
  /// lengthens the result, and `wanted` sets its lengths in place of the pads. Either may be empty.
  Window under(DimSpan outputs, DimSpan extra = {}, DimSpan wanted = {}) const;

  /// How many taps of the last window along an axis lie beyond the padding.
  LongType tapsOverhanging(const Window& window, int axis) const;

 private:
  /// The position of the first spatial axis among the three.
  int first_;
  AutoPad autoPad_;
  Window given_;
  std::array<LongType, kSpatialAxes> padsAfter_ = {};
};

/// Throws unless `w` is [M, C / groups, kernel...], or [C, M / groups, kernel...] if transposed.
/// Returns M.
LongType checkFilterDims(DimSpan x, DimSpan w, LongType groups, bool isTransposed);

/// The integer arguments of a convolution are the groups, auto_pad and the four lists. A transposed
/// one then has the output's padding, and perhaps its lengths.
struct ListedConvolution {
  /// Throws unless the shapes and the arguments fit each other.
  ListedConvolution(DimSpan x, DimSpan w, DimSpan arguments, bool isTransposed);

  LongType groups;
  Window window;
  Dims outputDims;
};

}  // namespace sd::kernels
