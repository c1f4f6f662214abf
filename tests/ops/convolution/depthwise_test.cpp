// The ops that give each channel a kernel of its own.
#include "ops/convolution/layers.h"

namespace sd::test {
namespace {

void expectDepthwise(const LayerCase& layer) {
  expectPlainSums("depthwise_conv2d", LayerForm::Depthwise, layer);
}

SAMPLES(depthwise_conv2d) {
  addLayerSamples(s, LayerForm::Depthwise, {{{{5, 3, 1, 1}, {4, 2, 2, 0, 2}}}, 2, s.n, 1});
  addLayerSamples(s, LayerForm::Depthwise, {{{{4, 2, 2}, {s.n, 3}}, kSameMode}, 2, 3, 2});
}

TEST(depthwise_conv2d, KeepsTheFiltersOfAChannelTogether) {
  const Call call = {.inputs = {f32({1, 2, 1, 1}, {1, 10}), f32({1, 1, 2, 2}, {1, 2, 3, 4})},
                     .ints = {1, 1, 1, 1, 0, 0, 1, 1, 0}};
  EXPECT_TRUE(isEqual(run("depthwise_conv2d", call), f32({1, 4, 1, 1}, {1, 2, 30, 40})));
}

TEST(depthwise_conv2d, GivesPlainSums) {
  for (const LongType mode : {kValidMode, kSameMode, kCausalMode}) {
    expectDepthwise({{{{9, 3, 2, 1, 2}, {11, 2, 3, 2}}, mode}});
    expectDepthwise({{{{7, 3, 1, 1}, {37, 5, 1, 0, 2}}, mode}, 2, 19, 1});
  }
  expectDepthwise({{{{9, 3, 2, 1}, {75, 3, 2, 1}}}, 2, 2, 1});
  expectDepthwise({{{{6, 3, 1, 1}, {70, 2, 1, 3, 2}}}, 3, 2, 2});
  expectDepthwise({{{{3, 2, 1, 4}, {2, 3, 1, 5}}}});
  expectDepthwise({{{{30, 3, 1, 1}, {70, 3, 1, 1}}}, 2, 70, 1});
}

SAMPLES(sconv2d) {
  const NDArray x = s.data({s.n, 3, 4, 5});
  const NDArray depth = s.data({2, 3, 3, 2});
  const NDArray point = s.data({1, 1, 6, 4});
  const Ints window = {2, 3, 1, 2, 0, 0, 1, 1, kSameMode};
  s.add({.inputs = {x, depth}, .ints = window});
  s.add({.inputs = {x, depth, s.data({6})}, .ints = window});
  s.add({.inputs = {x, depth, point}, .ints = window});
  s.add({.inputs = {x, depth, point, s.data({1, 4})}, .ints = window});
}

TEST(sconv2d, AppliesPointWeightsToASingleChannelToo) {
  const Call call = {.inputs = {f32({1, 1, 1, 2}, {1, 2}), f32({1, 1, 1, 2}, {1, 10}),
                                f32({1, 1, 2, 1}, {3, 4}), f32({0.5})},
                     .ints = {1, 1, 1, 1, 0, 0, 1, 1, 0}};
  EXPECT_TRUE(isEqual(run("sconv2d", call), f32({1, 1, 1, 2}, {43.5, 86.5})));
}

TEST(sconv2d, IsDepthwiseAndThenPointwise) {
  const NDArray x = wholeNumbers({2, 6, 7, 3});
  const NDArray depth = wholeNumbers({2, 3, 3, 2});
  const NDArray point = wholeNumbers({5, 6, 1, 1});
  const Ints arguments = {3, 2, 2, 1, 0, 0, 1, 2, kCausalMode, 1, 1};
  const NDArray between = run("depthwise_conv2d", {.inputs = {x, depth}, .ints = arguments});
  EXPECT_TRUE(isEqual(run("sconv2d", {.inputs = {x, depth, point}, .ints = arguments}),
                      run("pointwise_conv2d", {.inputs = {between, point}, .ints = {1, 1}})));
}

SAMPLES(dilation2d) {
  s.add({.inputs = {s.data({2, 5, 4, s.n}), s.data({2, 3, s.n})},
         .ints = {1, 1, 2, 1, 1, 1, 1, 2, 1}});
  s.add(
      {.inputs = {s.data({s.n, 4, 4, 2}), s.data({2, 2, 2}), i64({1, 1, 2, 1}), i64({1, 2, 1, 1})},
       .ints = {0}});
}

TEST(dilation2d, TakesTheGreatestSumAndSkipsNan) {
  const Call call = {.inputs = {f32({1, 1, 4, 1}, {5, 1, kNan, 2}), f32({1, 2, 1}, {0, 3})},
                     .ints = {1, 1, 1, 1, 1, 1, 1, 1, 1}};
  EXPECT_TRUE(isEqual(run("dilation2d", call), f32({1, 1, 4, 1}, {5, 1, 5, 2})));
}

TEST(dilation2d, GivesNanForAWindowOfNothingElse) {
  const Call call = {.inputs = {f32({1, 1, 3, 1}, {kNan, kNan, 2}), f32.zeros({1, 2, 1})},
                     .ints = {0, 1, 1, 1, 1, 1, 1, 1, 1}};
  EXPECT_TRUE(isEqual(run("dilation2d", call), f32({1, 1, 2, 1}, {kNan, 2})));
}

TEST(dilation2d, NeverStartsInsideTheImage) {
  const Call call = {.inputs = {f32({1, 1, 4, 1}, {1, 2, 3, 4}), f32.zeros({1, 1, 1})},
                     .ints = {1, 1, 1, 1, 1, 1, 1, 4, 1}};
  EXPECT_TRUE(isEqual(run("dilation2d", call), f32({1, 1, 1, 1}, {1})));
}

TEST(dilation2d, RefusesWhatDoesNotFit) {
  const NDArray x = f32.zeros({1, 2, 2, 1});
  const Ints ones = {0, 1, 1, 1, 1, 1, 1, 1, 1};
  EXPECT_TRUE(refuses("dilation2d", {.inputs = {x, f32.zeros({1, 1, 2})}, .ints = ones}, "w must"));
  EXPECT_TRUE(refuses("dilation2d", {.inputs = {x, f64.zeros({1, 1, 1})}, .ints = ones}, "w must"));
  EXPECT_TRUE(refuses("dilation2d", {.inputs = {x, f32.zeros({1, 1, 1})}, .ints = {0}}, "rates"));
}

}  // namespace
}  // namespace sd::test
