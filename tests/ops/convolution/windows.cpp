#include "ops/convolution/windows.h"

#include <algorithm>
#include <numeric>
#include <random>
#include <utility>

namespace sd::test {
namespace {

LongType spanOf(const Slide& axis) {
  return (axis.kernel - 1) * axis.dilation + 1;
}

LongType outputsOf(const Slide& axis, LongType mode) {
  if (mode != kValidMode) return (axis.input + axis.stride - 1) / axis.stride;
  return (axis.input + 2 * axis.pad - spanOf(axis)) / axis.stride + 1;
}

LongType padOf(const Slide& axis, LongType mode) {
  if (mode == kValidMode) return axis.pad;
  if (mode == kCausalMode) return spanOf(axis) - 1;
  return ((outputsOf(axis, mode) - 1) * axis.stride + spanOf(axis) - axis.input) / 2;
}

NDArray denseAs(const NDArray& view, DataType type) {
  NDArray dense('c', view.dims(), type);
  dense.assign(view);
  return dense;
}

/// 2, 3 and so on, up to the array's rank.
Ints spatialAxesOf(const NDArray& array) {
  Ints axes(array.rankOf() - 2);
  std::iota(axes.begin(), axes.end(), 2);
  return axes;
}

}  // namespace

Ints WindowCase::arguments(const Ints& rest) const {
  Ints result;
  for (const auto member : {&Slide::kernel, &Slide::stride, &Slide::pad, &Slide::dilation}) {
    for (const Slide& axis : axes) result.push_back(axis.*member);
  }
  result.push_back(mode);
  result.insert(result.end(), rest.begin(), rest.end());
  return result;
}

Ints WindowCase::inputDims(LongType first, LongType second) const {
  Ints dims = {first, second};
  for (const Slide& axis : axes) dims.push_back(axis.input);
  return dims;
}

Ints WindowCase::kernelDims(LongType first, LongType second) const {
  Ints dims = {first, second};
  for (const Slide& axis : axes) dims.push_back(axis.kernel);
  return dims;
}

Ints WindowCase::outputDims(LongType first, LongType second) const {
  Ints dims = {first, second};
  for (const Slide& axis : axes) dims.push_back(outputsOf(axis, mode));
  return dims;
}

std::vector<WindowLink> WindowCase::links() const {
  std::vector<WindowLink> result = {{0, 0, 0}};
  for (const Slide& axis : axes) {
    const LongType outputs = outputsOf(axis, mode);
    for (const WindowLink outer : std::exchange(result, {})) {
      for (LongType at = 0; at < outputs; ++at) {
        for (LongType tap = 0; tap < axis.kernel; ++tap) {
          const LongType input = at * axis.stride - padOf(axis, mode) + tap * axis.dilation;
          if (input < 0 || input >= axis.input) continue;

          result.push_back({outer.input * axis.input + input, outer.tap * axis.kernel + tap,
                            outer.output * outputs + at});
        }
      }
    }
  }
  return result;
}

NDArray wholeNumbers(DimSpan dims) {
  NDArray array = f64.zeros(dims);
  std::mt19937 engine(array.lengthOf());
  std::generate_n(array.data<double>(), array.lengthOf(),
                  [&] { return static_cast<double>(engine() % 9) - 4; });
  return array;
}

NDArray inDataFormat(const NDArray& images, LongType format, DataType type) {
  if (format == 0) return denseAs(images, type);

  Ints axes = spatialAxesOf(images);
  axes.insert(axes.begin(), 0);
  axes.push_back(1);
  return denseAs(views::permute(images, axes), type);
}

NDArray inWeightsFormat(const NDArray& weights, LongType format, DataType type) {
  if (format != 0) return inDataFormat(weights, format - 1, type);

  Ints axes = spatialAxesOf(weights);
  axes.insert(axes.end(), {1, 0});
  return denseAs(views::permute(weights, axes), type);
}

}  // namespace sd::test
