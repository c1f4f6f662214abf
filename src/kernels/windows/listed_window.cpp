#include "kernels/windows/listed_window.h"

#include <algorithm>
#include <limits>

#include "ndops/error.h"

namespace sd::kernels {
namespace {

// Keeps all arithmetic on positions far from overflow.
constexpr LongType kLargestWindowArgument = std::numeric_limits<std::int32_t>::max();

constexpr const char* kSpatialAxisNames[] = {"depth", "height", "width"};

/// After the usual four lists come the output's padding, and perhaps its lengths.
Window transposedWindow(DimSpan inputs, DimSpan kernel, DimSpan lists, AutoPad autoPad) {
  const int rank = kernel.size();
  require(lists.empty() || lists.size() == 5 * rank || lists.size() == 6 * rank,
          "window must have 0, {} or {} numbers for {} spatial axes, got {}", 5 * rank, 6 * rank,
          rank, lists);
  return ListedWindow(kernel, lists.first(4 * rank), autoPad)
      .under(inputs, lists.from(4 * rank).first(rank), lists.from(5 * rank));
}

}  // namespace

void checkWindowAxis(const WindowAxis& axis, int position) {
  const auto requireFrom = [&](LongType least, LongType value, const char* what) {
    require(value >= least && value <= kLargestWindowArgument,
            "the {} along the {} must be in [{}, {}], got {}", what, kSpatialAxisNames[position],
            least, kLargestWindowArgument, value);
  };
  requireFrom(1, axis.kernel, "kernel size");
  requireFrom(1, axis.stride, "stride");
  requireFrom(1, axis.dilation, "dilation");
  requireFrom(1, axis.span(), "dilated kernel size");
  requireFrom(-kLargestWindowArgument, axis.pad, "pad");
}

void checkWindowLengths(const WindowAxis& axis, int position) {
  require(axis.input > 0 && axis.output > 0,
          "a kernel of size {} with stride {}, pad {} and dilation {} would link {} positions "
          "along the {} with {}; both must be positive",
          axis.kernel, axis.stride, axis.pad, axis.dilation, axis.input,
          kSpatialAxisNames[position], axis.output);
}

AutoPad autoPadFromCode(LongType code) {
  require(code >= 0 && code <= 2, "auto_pad must be 0, 1 or 2, got {}", code);
  return static_cast<AutoPad>(code);
}

int spatialRankOf(DimSpan images) {
  const int rank = images.size() - 2;
  require(rank >= 1 && rank <= kSpatialAxes,
          "x must have [N, C] and 1 to 3 spatial axes, got shape {}", images);
  return rank;
}

ListedWindow::ListedWindow(DimSpan kernel, DimSpan lists, AutoPad autoPad)
    : first_(kSpatialAxes - kernel.size()), autoPad_(autoPad) {
  const int rank = kernel.size();
  require(lists.empty() || lists.size() == 4 * rank,
          "the strides, pads before, pads after and dilations of {} spatial axes are {} numbers, "
          "got {}",
          rank, 4 * rank, lists);

  for (int k = 0; k < rank; ++k) {
    WindowAxis& axis = given_.axes[first_ + k];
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

Window ListedWindow::over(DimSpan inputs, bool ceilMode) const {
  Window window = given_;
  for (int k = first_; k < kSpatialAxes; ++k) {
    WindowAxis& axis = window.axes[k];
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

Window ListedWindow::under(DimSpan outputs, DimSpan extra, DimSpan wanted) const {
  Window window = given_;
  for (int k = first_; k < kSpatialAxes; ++k) {
    WindowAxis& axis = window.axes[k];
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

LongType ListedWindow::tapsOverhanging(const Window& window, int axis) const {
  const LongType overhang = window.axes[axis].padAfter() - padsAfter_[axis];
  if (autoPad_ != AutoPad::None || overhang <= 0) return 0;
  return divideRoundingUp(overhang, window.axes[axis].dilation);
}

LongType checkFilterDims(DimSpan x, DimSpan w, LongType groups, bool isTransposed) {
  require(w.size() == 2 + spatialRankOf(x), "w must have rank {}, got shape {}", x.size(), w);
  require(groups >= 1 && w[0] % groups == 0,
          "groups must be positive and divide the first axis of w, got {} and shape {}", groups, w);

  const LongType grouped = checkedProduct(w[1], groups);
  const LongType read = isTransposed ? w[0] : grouped;
  require(x[1] == read, "x must have {} channels for w of shape {} and groups {}, got shape {}",
          read, w, groups, x);
  return isTransposed ? grouped : w[0];
}

ListedConvolution::ListedConvolution(DimSpan x, DimSpan w, DimSpan arguments, bool isTransposed)
    : groups(arguments.empty() ? 1 : arguments[0]) {
  const LongType channels = checkFilterDims(x, w, groups, isTransposed);
  const AutoPad autoPad = autoPadFromCode(arguments.size() > 1 ? arguments[1] : 0);
  window = isTransposed ? transposedWindow(x.from(2), w.from(2), arguments.from(2), autoPad)
                        : ListedWindow(w.from(2), arguments.from(2), autoPad).over(x.from(2));

  const Dims lengths = window.along(isTransposed ? &WindowAxis::input : &WindowAxis::output);
  outputDims = {x[0], channels};
  outputDims.append(DimSpan(lengths).from(2 + kSpatialAxes - x.size()));
}

}  // namespace sd::kernels
