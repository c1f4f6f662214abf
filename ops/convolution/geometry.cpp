#include "ops/convolution/geometry.h"

namespace sd::ops {
namespace {

using kernels::kSpatialAxes;
using kernels::Window;
using kernels::WindowAxis;

/// Checks each axis, has `setLengths(axis, k)` complete it, and works out its padding.
Window completeWindow(Window window, Padding padding,
                      FunctionRef<void(WindowAxis&, int)> setLengths) {
  for (int k = 0; k < kSpatialAxes; ++k) {
    WindowAxis& axis = window.axes[k];
    if (padding != Padding::Valid) axis.pad = 0;
    checkWindowAxis(axis, k);

    setLengths(axis, k);
    checkWindowLengths(axis, k);

    const LongType reach = checkedSum(checkedProduct(axis.output - 1, axis.stride), axis.span());
    if (padding == Padding::Same) axis.pad = (reach - axis.input) / 2;
    if (padding == Padding::Causal) axis.pad = axis.span() - 1;
  }
  return window;
}

}  // namespace

AxisLayout AxisLayout::ofImages(int spatialRank, bool channelsLast) {
  Dims axes = {0, channelsLast ? spatialRank + 1 : 1};
  for (int k = 0; k < spatialRank; ++k) axes.push_back(k + (channelsLast ? 1 : 2));
  return AxisLayout(axes);
}

AxisLayout AxisLayout::ofWeights(int spatialRank, LongType format) {
  if (format != 0) return ofImages(spatialRank, format != 1);

  Dims axes = {spatialRank + 1, spatialRank};
  for (int k = 0; k < spatialRank; ++k) axes.push_back(k);
  return AxisLayout(axes);
}

Dims AxisLayout::canonical(DimSpan dims, const char* name) const {
  require(dims.size() == axes_.size(), "{} must have rank {}, got shape {}", name, axes_.size(),
          dims);

  Dims result;
  for (const LongType axis : axes_) result.push_back(dims[static_cast<int>(axis)]);
  while (result.size() < 2 + kSpatialAxes) result.insert(2, 1);
  return result;
}

NDArray AxisLayout::view(const NDArray& array) const {
  NDArray result = views::permute(array, axes_);
  while (result.rankOf() < 2 + kSpatialAxes) result = views::insertAxis(result, 2);
  return result;
}

Dims AxisLayout::arranged(LongType first, LongType second, DimSpan spatial) const {
  Dims ours = {first, second};
  ours.append(spatial.from(2 + kSpatialAxes - axes_.size()));

  Dims dims = ours;
  for (int k = 0; k < axes_.size(); ++k) dims[static_cast<int>(axes_[k])] = ours[k];
  return dims;
}

WindowArguments::WindowArguments(const Context& block, int spatialRank) {
  for (int k = 0; k < spatialRank; ++k) {
    WindowAxis& axis = given.axes[kSpatialAxes - spatialRank + k];
    axis.kernel = block.intArg(k);
    axis.stride = block.intArg(spatialRank + k);
    axis.pad = block.intArg(2 * spatialRank + k);
    axis.dilation = block.intArg(3 * spatialRank + k);
  }
  mode = block.intArg(4 * spatialRank);
}

Window WindowArguments::over(DimSpan inputs, Padding padding) const {
  return completeWindow(given, padding, [&](WindowAxis& axis, int k) {
    axis.input = inputs[k];
    axis.output = padding == Padding::Valid
                      ? checkedSum(axis.input, 2 * axis.pad - axis.span()) / axis.stride + 1
                      : divideRoundingUp(axis.input, axis.stride);
  });
}

Window WindowArguments::under(DimSpan outputs, Padding padding) const {
  return completeWindow(given, padding, [&](WindowAxis& axis, int k) {
    axis.output = outputs[k];
    axis.input = checkedProduct(axis.output, axis.stride);
    if (padding == Padding::Valid) {
      axis.input = checkedSum(axis.input, axis.span() - axis.stride - 2 * axis.pad);
    }
  });
}

Window WindowArguments::between(DimSpan inputs, DimSpan outputs, Padding padding) const {
  return completeWindow(given, padding, [&](WindowAxis& axis, int k) {
    axis.input = inputs[k];
    axis.output = outputs[k];
  });
}

void allowAnyFloats(OpDescriptor* op) {
  op->setAllowedInputTypes({ALL_FLOATS})->setAllowedOutputTypes({ALL_FLOATS});
}

void describeWindow(OpDescription& op, int spatialRank, KernelSize kernelSize,
                    const char* paddingModes) {
  struct Names {
    const char* single;
    const char* perAxis[kSpatialAxes];
    LongType defaultValue;
  };
  static constexpr Names kGroups[] = {
      {"kernel", {"kernel_d", "kernel_h", "kernel_w"}, 0},
      {"stride", {"stride_d", "stride_h", "stride_w"}, 1},
      {"pad", {"pad_d", "pad_h", "pad_w"}, 0},
      {"dilation", {"dilation_d", "dilation_h", "dilation_w"}, 1},
  };

  for (const Names& group : kGroups) {
    for (int k = kSpatialAxes - spatialRank; k < kSpatialAxes; ++k) {
      const char* name = spatialRank == 1 ? group.single : group.perAxis[k];
      if (&group != kGroups) {
        op.intArg(name, group.defaultValue);
      } else if (kernelSize == KernelSize::FromWeights) {
        op.intArg(name, group.defaultValue).about("0 takes it from the weights");
      } else {
        op.intArg(name);
      }
    }
  }
  op.intArg("padding_mode", 0).about(paddingModes);
}

void describeDataFormat(OpDescription& op) {
  op.intArg("data_format", 0).about("0 for channels first, 1 for channels last");
}

const ImageShapes& ImageShapes::of(int spatialRank) {
  static constexpr ImageShapes kShapes[] = {
      {"[N, C, W] or [N, W, C]", "[N, M, oW] or [N, oW, M]", "[N, C, oW] or [N, oW, C]"},
      {"[N, C, H, W] or [N, H, W, C]", "[N, M, oH, oW] or [N, oH, oW, M]",
       "[N, C, oH, oW] or [N, oH, oW, C]"},
      {"[N, C, D, H, W] or [N, D, H, W, C]", "[N, M, oD, oH, oW] or [N, oD, oH, oW, M]",
       "[N, C, oD, oH, oW] or [N, oD, oH, oW, C]"},
  };
  return kShapes[spatialRank - 1];
}

}  // namespace sd::ops
