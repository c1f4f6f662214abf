#include "ops/convolution/listed_window.h"

#include <algorithm>

namespace sd::ops {

using kernels::kSpatialAxes;

AutoPad autoPadArg(const Context& block, int index) {
  const LongType code = block.intArg(index, 0);
  require(code >= 0 && code <= 2, "auto_pad must be 0, 1 or 2, got {}", code);
  return static_cast<AutoPad>(code);
}

int spatialRankOf(const NDArray& images) {
  const int rank = images.rankOf() - 2;
  require(rank >= 1 && rank <= kSpatialAxes, "x must have {}, got shape {}", kAnyImages,
          images.dims());
  return rank;
}

NDArray withThreeSpatialAxes(const NDArray& array) {
  return AxisLayout::ofImages(array.rankOf() - 2, false).view(array);
}

Dims imageDims(LongType first, LongType second, DimSpan lengths, int spatialRank) {
  return AxisLayout::ofImages(spatialRank, false).arranged(first, second, lengths);
}

DimSpan intsFrom(const Context& block, int first) {
  return block.intArgs().from(first);
}

ListedWindow::ListedWindow(DimSpan kernel, DimSpan lists, AutoPad autoPad)
    : first_(kSpatialAxes - kernel.size()), autoPad_(autoPad) {
  const int rank = kernel.size();
  require(lists.empty() || lists.size() == 4 * rank,
          "the strides, pads before, pads after and dilations of {} spatial axes are {} numbers, "
          "got {}",
          rank, 4 * rank, lists);

  for (int k = 0; k < rank; ++k) {
    kernels::WindowAxis& axis = given_.axes[first_ + k];
    axis.kernel = kernel[k];
    if (!lists.empty()) {
      axis.stride = lists[k];
      axis.pad = lists[rank + k];
      padsAfter_[first_ + k] = lists[2 * rank + k];
      axis.dilation = lists[3 * rank + k];
    }

    for (const LongType pad : {axis.pad, padsAfter_[first_ + k]}) {
      require(pad >= 0, "pads must not be negative, got {}", pad);
      checkWindowAxis({.pad = pad}, first_ + k);
    }
    checkWindowAxis(axis, first_ + k);
  }
}

kernels::Window ListedWindow::over(DimSpan inputs, bool ceilMode) const {
  kernels::Window window = given_;
  for (int k = first_; k < kSpatialAxes; ++k) {
    kernels::WindowAxis& axis = window.axes[k];
    axis.input = inputs[k - first_];

    // Checked, since the axes of an empty array may be of any length.
    const LongType padded = checkedSum(axis.input, axis.pad + padsAfter_[k] + 2 * axis.stride);
    if (autoPad_ == AutoPad::None) {
      const LongType room = padded - axis.span() - (ceilMode ? 1 : axis.stride);
      axis.output = room / axis.stride;
      if (ceilMode && axis.inputAt(axis.output - 1, 0) >= axis.input) --axis.output;
    } else {
      axis.output = divideRoundingUp(axis.input, axis.stride);
      const LongType missing = (axis.output - 1) * axis.stride - axis.input + axis.span();
      axis.pad = (std::max<LongType>(missing, 0) + (autoPad_ == AutoPad::SameLower ? 1 : 0)) / 2;
    }
    checkWindowLengths(axis, k);
  }
  return window;
}

kernels::Window ListedWindow::under(DimSpan outputs, DimSpan extra, DimSpan wanted) const {
  kernels::Window window = given_;
  for (int k = first_; k < kSpatialAxes; ++k) {
    kernels::WindowAxis& axis = window.axes[k];
    axis.output = outputs[k - first_];

    const LongType added = extra.empty() ? 0 : extra[k - first_];
    require(added >= 0 && added < std::max(axis.stride, axis.dilation),
            "output_padding must be in [0, {}), below the stride or the dilation, got {}",
            std::max(axis.stride, axis.dilation), added);
    const LongType stretched = checkedProduct(axis.output, axis.stride);
    const LongType whole = checkedSum(stretched, axis.span() - axis.stride + added);

    const bool usesPads = wanted.empty() && autoPad_ == AutoPad::None;
    if (usesPads) {
      axis.input = whole - axis.pad - padsAfter_[k];
    } else {
      axis.input = wanted.empty() ? stretched : wanted[k - first_];
    }
    checkWindowLengths(axis, k);

    if (!usesPads) {
      const LongType surplus = std::max<LongType>(whole - axis.input, 0);
      axis.pad = autoPad_ == AutoPad::SameUpper ? surplus / 2 : surplus - surplus / 2;
    }
  }
  return window;
}

LongType ListedWindow::tapsOverhanging(const kernels::Window& window, int axis) const {
  const LongType overhang = window.axes[axis].padAfter() - padsAfter_[axis];
  if (autoPad_ != AutoPad::None || overhang <= 0) return 0;
  return divideRoundingUp(overhang, window.axes[axis].dilation);
}

void describeAutoPad(OpDescription& op) {
  op.intArg("auto_pad", 0).about("0 for the given pads, 1 for SAME_UPPER, 2 for SAME_LOWER");
}

}  // namespace sd::ops
