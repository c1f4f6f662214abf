#include "ops/convolution/windows.h"

namespace sd::test {
namespace {

constexpr LongType kPatchImages = 3;
constexpr LongType kPatchChannels = 5;

std::vector<WindowCase> patchWindows() {
  return {{{{12, 5}, {12, 5}}},
          {{{7, 3, 1, 1}, {37, 3, 1, 1}}},
          {{{9, 3, 2, 1, 2}, {41, 2, 3, 2}}},
          {{{3, 2, 1, 4}, {40, 19, 2, 5}}}};
}

/// Zeros of [N, C, kH, kW, oH, oW]: row-major, or over [N, oH, oW, C, kH, kW] as in Deeplearning4j.
Arrays patchLayouts(const WindowCase& window) {
  const Ints kernel = window.kernelDims(kPatchImages, kPatchChannels);
  const Ints outputs = window.outputDims(kPatchImages, kPatchChannels);
  Arrays layouts;
  layouts.push_back(
      f64.zeros({kernel[0], kernel[1], kernel[2], kernel[3], outputs[2], outputs[3]}));
  layouts.push_back(views::permute(
      f64.zeros({kernel[0], outputs[2], outputs[3], kernel[1], kernel[2], kernel[3]}),
      {0, 3, 4, 5, 1, 2}));
  return layouts;
}

/// Calls `visit(pixel, cell)` for the row-major positions that stand for each other.
template <class Visit>
void forEachPatchCell(const WindowCase& window, const Visit& visit) {
  const LongType inputs = productOf(window.inputDims(1, 1));
  const LongType taps = productOf(window.kernelDims(1, 1));
  const LongType outputs = productOf(window.outputDims(1, 1));
  for (const WindowLink link : window.links()) {
    for (LongType plane = 0; plane < kPatchImages * kPatchChannels; ++plane) {
      visit(plane * inputs + link.input, (plane * taps + link.tap) * outputs + link.output);
    }
  }
}

SAMPLES(im2col) {
  s.add({.inputs = {s.data({2, s.n, 5, 4})}, .ints = {3, 2, 2, 1, 1, 0, 1, 2, 0}});
  s.add({.inputs = {s.data({2, 2, 3, s.n})}, .floats = {0.5}, .ints = {2, 3, 1, 1, 0, 1, 1, 1, 1}});
}

TEST(im2col, CopiesEachWindowIntoEitherLayout) {
  for (const WindowCase& window : patchWindows()) {
    const NDArray x = wholeNumbers(window.inputDims(kPatchImages, kPatchChannels));
    for (const NDArray& columns : patchLayouts(window)) {
      const NDArray expected = f64.filled(columns.dims(), 9);
      forEachPatchCell(window, [&](LongType pixel, LongType cell) {
        expected.data<double>()[cell] = x.data<double>()[pixel];
      });

      Arrays outputs;
      outputs.push_back(columns.view());
      runInto("im2col", {.inputs = {x}, .floats = {9}, .ints = window.arguments()}, outputs);
      EXPECT_TRUE(isEqual(columns, expected));
    }
  }
}

TEST(im2col, StartsAtTheGivenPadsEvenInSameMode) {
  const Call call = {.inputs = {f32({1, 1, 1, 3}, {1, 2, 3})},
                     .ints = {1, 3, 1, 1, 0, 0, 1, 1, kSameMode}};
  EXPECT_TRUE(isEqual(run("im2col", call), f32({1, 1, 1, 3, 1, 3}, {1, 2, 3, 2, 3, 0, 3, 0, 0})));
}

SAMPLES(col2im) {
  s.add({.inputs = {s.data({2, s.n, 3, 2, 3, 2})}, .ints = {2, 1, 1, 0, 5, 4, 1, 2, 0}});
  s.add({.inputs = {s.data({2, 2, 2, 3, 2, s.n})}, .ints = {1, 1, 0, 1, 3, s.n, 1, 1, 0}});
}

TEST(col2im, AddsEachWindowFromEitherLayout) {
  for (const WindowCase& window : patchWindows()) {
    const Slide& h = window.axes[0];
    const Slide& w = window.axes[1];
    for (const NDArray& columns : patchLayouts(window)) {
      const NDArray cells = wholeNumbers(columns.dims());
      const NDArray expected = f64.zeros(window.inputDims(kPatchImages, kPatchChannels));
      forEachPatchCell(window, [&](LongType pixel, LongType cell) {
        expected.data<double>()[pixel] += cells.data<double>()[cell];
      });

      columns.assign(cells);
      Call call = {
          .ints = {h.stride, w.stride, h.pad, w.pad, h.input, w.input, h.dilation, w.dilation, 0}};
      call.inputs.push_back(columns.view());
      EXPECT_TRUE(isEqual(run("col2im", call), expected));
    }
  }
}

}  // namespace
}  // namespace sd::test
