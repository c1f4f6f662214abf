#include "harness/op_test.h"

namespace sd::test {
namespace {

void colourSamples(Sampler& s) {
  s.add({.inputs = {s.data({s.n, 2, 3}, 0, 1)}});
  s.add({.inputs = {s.data({2, 3, s.n}, 0, 1)}, .ints = {1}});
}

/// Orange, chartreuse, spring green, azure, violet and rose: the middle of each sixth of the
/// circle. Then a grey and black.
NDArray wheelInRgb() {
  return f64({8, 1, 3}, {4, 3, 2, 3, 4, 2, 2, 4, 3, 2, 3, 4, 3, 2, 4, 4, 2, 3, 1, 1, 1, 0, 0, 0});
}

NDArray wheelInHsv() {
  return f64({8, 1, 3}, {1 / 12.0, 0.5, 4, 3 / 12.0,  0.5, 4, 5 / 12.0, 0.5, 4, 7 / 12.0, 0.5, 4,
                         9 / 12.0, 0.5, 4, 11 / 12.0, 0.5, 4, 0,        0,   1, 0,        0,   0});
}

SAMPLES_FROM(rgb_to_hsv, colourSamples);

TEST(rgb_to_hsv, GoesRoundTheWheel) {
  EXPECT_TRUE(isClose(run("rgb_to_hsv", {.inputs = {wheelInRgb()}}), wheelInHsv()));
}

TEST(rgb_to_hsv, NeedsThreeChannels) {
  EXPECT_TRUE(refuses("rgb_to_hsv", {.inputs = {f32.zeros({3, 4})}}, "3 channels"));
  EXPECT_TRUE(refuses("rgb_to_hsv", {.inputs = {f32.zeros({3})}, .ints = {1}}, "out of range"));
  EXPECT_TRUE(refuses("rgb_to_hsv", {.inputs = {f32.scalar(1)}}, "channel axis"));
  EXPECT_TRUE(run("rgb_to_hsv", {.inputs = {f32.zeros({0, 4})}}).isEmpty());
}

SAMPLES_FROM(hsv_to_rgb, colourSamples);

TEST(hsv_to_rgb, GoesRoundTheWheel) {
  EXPECT_TRUE(isClose(run("hsv_to_rgb", {.inputs = {wheelInHsv()}}), wheelInRgb()));
}

TEST(hsv_to_rgb, ExtendsTheLastSixthBeyondTheCircle) {
  EXPECT_TRUE(isClose(run("hsv_to_rgb", {.inputs = {f64({2, 3}, {1.5, 1, 1, -0.5, 1, 1})}}),
                      f64({2, 3}, {1, 0, -3, 1, 0, 9})));
}

SAMPLES(adjust_hue) {
  s.add({.inputs = {s.data({s.n, 2, 3}, 0, 1)}, .floats = {0.3}});
  s.add({.inputs = {s.data({3, 2, s.n}, 0, 1), f32.scalar(-0.5)}, .ints = {0}});
}

TEST(adjust_hue, RotatesThePrimariesByAThird) {
  const NDArray x = f64({1, 2, 3}, {5, 2, 1, 1, 2, 5});
  EXPECT_TRUE(isClose(run("adjust_hue", {.inputs = {x}, .floats = {1 / 3.0}}),
                      f64({1, 2, 3}, {1, 5, 2, 5, 1, 2})));
  EXPECT_TRUE(isClose(run("adjust_hue", {.inputs = {x}, .floats = {-2 / 3.0}}),
                      f64({1, 2, 3}, {1, 5, 2, 5, 1, 2}), 1e-14));
}

TEST(adjust_hue, RefusesBadArguments) {
  EXPECT_TRUE(refuses("adjust_hue", {.inputs = {wheelInRgb()}}, "delta is needed"));
  EXPECT_TRUE(refuses("adjust_hue", {.inputs = {wheelInRgb()}, .floats = {1.5}}, "[-1, 1]"));
  EXPECT_TRUE(refuses("adjust_hue", {.inputs = {f32.zeros({2, 3})}, .floats = {0}}, "3 axes"));
}

SAMPLES(adjust_saturation) {
  s.add({.inputs = {s.data({s.n, 2, 3}, 0, 1)}, .floats = {1.5}});
}

TEST(adjust_saturation, StopsAtGreyAndAtFullSaturation) {
  const auto adjusted = [](double factor) {
    return run("adjust_saturation", {.inputs = {f64({1, 1, 3}, {4, 3, 2}), f64.scalar(factor)}});
  };
  EXPECT_TRUE(isClose(adjusted(0.5), f64({1, 1, 3}, {4, 3.5, 3})));
  EXPECT_TRUE(isClose(adjusted(9), f64({1, 1, 3}, {4, 2, 0})));
  EXPECT_TRUE(isClose(adjusted(-1), f64({1, 1, 3}, {4, 4, 4})));
}

void contrastSamples(Sampler& s) {
  s.add({.inputs = {s.data({2, s.n, 2, 3})}, .floats = {1.5}});
  s.add({.inputs = {s.data({2, 3, s.n}), f32.scalar(0.5)}});
}

SAMPLES_FROM(adjust_contrast, contrastSamples);

TEST(adjust_contrast, SharesTheMeanAcrossTheBatch) {
  EXPECT_TRUE(
      isEqual(run("adjust_contrast", {.inputs = {f32.counting({2, 1, 2, 2})}, .floats = {2}}),
              f32({2, 1, 2, 2}, {-3, -2, 1, 2, 5, 6, 9, 10})));
}

SAMPLES_FROM(adjust_contrast_v2, contrastSamples);

TEST(adjust_contrast_v2, TakesTheMeanOfEachImage) {
  const Call call = {.inputs = {f32.counting({2, 1, 2, 2}), f32.scalar(2)}, .floats = {9}};
  EXPECT_TRUE(
      isEqual(run("adjust_contrast_v2", call), f32({2, 1, 2, 2}, {-1, 0, 3, 4, 3, 4, 7, 8})));
}

SAMPLES(rgb_to_grs) {
  s.add({.inputs = {s.data({s.n, 2, 3}, 0, 100)}});
  s.add({.inputs = {s.data({3, s.n}, 0, 100)}, .ints = {0}});
}

TEST(rgb_to_grs, WeighsTheChannelsAndTruncates) {
  EXPECT_TRUE(isClose(run("rgb_to_grs", {.inputs = {f32({2, 3}, {1, 0, 0, 0, 1, 1})}}),
                      f32({2, 1}, {0.2989, 0.701})));
  EXPECT_TRUE(isEqual(run("rgb_to_grs", {.inputs = {u8({255, 255, 255})}}), u8({254})));
  EXPECT_TRUE(refuses("rgb_to_grs", {.inputs = {f32.zeros({0, 4})}}, "3 channels"));
}

NDArray redAndWhite() {
  return f64({2, 3}, {1, 0, 0, 1, 1, 1});
}

NDArray redAndWhiteInYiq() {
  return f64({2, 3}, {0.299, 0.5959, 0.2115, 1, 0, 0});
}

NDArray redAndWhiteInYuv() {
  return f64({2, 3}, {0.299, -0.14714, 0.61498, 1, 0, 0});
}

SAMPLES_FROM(rgb_to_yiq, colourSamples);

TEST(rgb_to_yiq, ConvertsRedAndWhite) {
  EXPECT_TRUE(isClose(run("rgb_to_yiq", {.inputs = {redAndWhite()}}), redAndWhiteInYiq(), 1e-4));
}

SAMPLES_FROM(yiq_to_rgb, colourSamples);

TEST(yiq_to_rgb, UndoesRgbToYiq) {
  const NDArray yiq = run("rgb_to_yiq", {.inputs = {wheelInRgb()}});
  EXPECT_TRUE(isClose(run("yiq_to_rgb", {.inputs = {yiq}}), wheelInRgb(), 3e-4));
}

SAMPLES_FROM(rgb_to_yuv, colourSamples);

TEST(rgb_to_yuv, ConvertsRedAndWhite) {
  EXPECT_TRUE(isClose(run("rgb_to_yuv", {.inputs = {redAndWhite()}}), redAndWhiteInYuv(), 1e-4));
}

SAMPLES_FROM(yuv_to_rgb, colourSamples);

TEST(yuv_to_rgb, UndoesRgbToYuv) {
  const NDArray yuv = run("rgb_to_yuv", {.inputs = {wheelInRgb()}});
  EXPECT_TRUE(isClose(run("yuv_to_rgb", {.inputs = {yuv}}), wheelInRgb(), 1e-6));
}

}  // namespace
}  // namespace sd::test
