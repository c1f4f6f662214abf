#include "harness/routes.h"
#include "ops/convolution/layers.h"

namespace sd::test {
namespace {

void expectConv(const char* op, const LayerCase& layer) {
  expectPlainSums(op, LayerForm::Plain, layer);
}

SAMPLES(conv1d) {
  addLayerSamples(s, LayerForm::Plain, {{{{s.n, 3, 2, 0, 2}}, kCausalMode}});
}

TEST(conv1d, CausalPaddingLooksOnlyBack) {
  const Call call = {.inputs = {f32({1, 1, 4}, {1, 2, 3, 4}), f32({2, 1, 1}, {10, 1})},
                     .ints = {2, 1, 0, 1, kCausalMode}};
  EXPECT_TRUE(isEqual(run("conv1d", call), f32({1, 1, 4}, {1, 12, 23, 34})));
}

TEST(conv1d, GivesPlainSums) {
  for (const LongType mode : {kValidMode, kSameMode, kCausalMode}) {
    expectConv("conv1d", {{{{23, 4, 2, 1, 2}}, mode}});
  }
  expectConv("conv1d", {{{{3000, 3}}, kSameMode}, 2, 16, 17});
}

SAMPLES(conv2d) {
  addLayerSamples(s, LayerForm::Plain, {{{{5, 3, 1, 1}, {4, 2, 2, 0, 2}}}, s.n});
  addLayerSamples(s, LayerForm::Plain, {{{{4, 2, 2}, {5, 3}}, kSameMode}, 2, 2, s.n});
}

TEST(conv2d, CorrelatesWithoutFlipping) {
  const Call call = {
      .inputs = {f32.counting({1, 1, 3, 3}, 1), f32({2, 2, 1, 1}, {1, 0, 0, 10}), f32({0.5})},
      .ints = {2, 2, 1, 1, 0, 0, 1, 1, 0}};
  EXPECT_TRUE(isEqual(run("conv2d", call), f32({1, 1, 2, 2}, {51.5, 62.5, 84.5, 95.5})));
}

TEST(conv2d, GivesPlainSumsInEveryPaddingMode) {
  for (const LongType mode : {kValidMode, kSameMode, kCausalMode}) {
    expectConv("conv2d", {{{{9, 3, 2, 1, 2}, {11, 2, 3, 2}}, mode}});
    expectConv("conv2d", {{{{8, 1, 4}, {21, 5, 1, 0, 2}}, mode}});
  }
}

TEST(conv2d, GivesPlainSumsWhereWindowsMissTheImage) {
  expectConv("conv2d", {{{{3, 2, 1, 4}, {2, 3, 2, 5}}}});
  expectConv("conv2d", {{{{2, 3, 2}, {3, 2, 3, 0, 3}}}});
}

TEST(conv2d, GivesPlainSumsOnManySmallImages) {
  expectConv("conv2d", {{{{28, 5}, {28, 5}}}, 5, 1, 20});
  expectConv("conv2d", {{{{12, 5}, {12, 5}}}, 9, 6, 19});
}

TEST(conv2d, GivesPlainSumsOnAnImageThatIsCutIntoBands) {
  expectConv("conv2d", {{{{75, 5, 1, 2}, {61, 3, 2, 1}}}, 1, 5, 3});
  expectConv("conv2d", {{{{3, 3, 1, 60}, {61, 3}}}, 1, 7, 2});
  expectConv("conv2d", {{{{64, 7, 2, 3}, {64, 7, 2, 3}}}, 2, 3, 16});
}

TEST(conv2d, GivesPlainSumsWithManyChannels) {
  expectConv("conv2d", {{{{13, 3, 1, 1}, {11, 3, 1, 1}}}, 3, 17, 70});
  expectConv("conv2d", {{{{22, 3, 1, 1}, {32, 3, 1, 1}}}, 3, 16, 16});
  expectConv("conv2d", {{{{12, 3}, {15, 3, 1, 3}}}, 2, 33, 16});
  expectConv("conv2d", {{{{20, 4, 2}, {17, 2, 1, 0, 2}}, kSameMode}, 3, 32, 35});
  expectConv("conv2d", {{{{19, 1}, {23, 1}}}, 3, 65, 50});
  expectConv("conv2d", {{{{19, 1, 2}, {23, 1, 2}}}, 3, 40, 21});
}

TEST(conv2d, GivesPlainSumsWithFiveTapsByWinogradsMethod) {
  EXPECT_TRUE(takesRoute("Winograd", [] {
    expectConv("conv2d", {{{{11, 5, 1, 2}, {14, 5, 1, 1}}}, 2, 17, 19});
  }));
}

TEST(conv2d, AnInfinityStaysInItsWindows) {
  const NDArray x = f32.filled({1, 16, 16, 16}, 1);
  x.p(0, kInf);
  const NDArray y = run("conv2d", {.inputs = {x, f32.filled({3, 3, 16, 16}, 1)},
                                   .ints = {3, 3, 1, 1, 0, 0, 1, 1, 0, 1}});

  const NDArray expected = f32.filled({1, 14, 14, 16}, 144);
  for (LongType channel = 0; channel < 16; ++channel) expected.p(channel, kInf);
  EXPECT_TRUE(isEqual(y, expected));
}

TEST(conv2d, TakesTheKernelSizeFromWeightsOfAnyFormat) {
  const Call call = {.inputs = {f32.filled({1, 4, 2, 3}, 1), f32.filled({5, 4, 2, 3}, 1)},
                     .ints = {0, -1, 1, 1, 0, 0, 1, 1, 0, 0, 1}};
  EXPECT_TRUE(isEqual(run("conv2d", call), f32.filled({1, 5, 1, 1}, 24)));
}

TEST(conv2d, GivesTheBiasWhereThereAreNoChannels) {
  const Call call = {.inputs = {f32.zeros({1, 0, 1, 2}), f32.zeros({1, 1, 0, 2}), f32({3, 4})},
                     .ints = {1, 1, 1, 1, 0, 0, 1, 1, 0}};
  EXPECT_TRUE(isEqual(run("conv2d", call), f32({1, 2, 1, 2}, {3, 3, 4, 4})));
}

TEST(conv2d, RefusesWhatDoesNotFit) {
  const NDArray x = f32.zeros({1, 2, 4, 4});
  const NDArray w = f32.zeros({3, 3, 2, 5});
  const Ints window = {3, 3, 1, 1, 0, 0, 1, 1, 0};
  EXPECT_TRUE(refuses("conv2d", {.inputs = {x, w}, .ints = {3, 3, 0, 1, 0, 0, 1, 1, 0}}, "stride"));
  EXPECT_TRUE(
      refuses("conv2d", {.inputs = {x, w}, .ints = {3, 3, 1, 1, 0, 0, 1, 3, 0}}, "positive"));
  EXPECT_TRUE(refuses("conv2d", {.inputs = {x, f32.zeros({3, 3, 1, 5})}, .ints = window},
                      "w must have shape [3, 3, 2, 5]"));
  EXPECT_TRUE(refuses("conv2d", {.inputs = {x, w, f32.zeros({4})}, .ints = window}, "bias"));
  EXPECT_TRUE(refuses("conv2d", {.inputs = {x, w.cast(DOUBLE)}, .ints = window}, "float64"));
  EXPECT_TRUE(refuses("conv2d_bp", {.inputs = {x, w, x}, .ints = window},
                      "grad must have shape [1, 5, 2, 2]"));
}

SAMPLES(conv3dnew) {
  addLayerSamples(s, LayerForm::Plain, {{{{3, 2}, {4, 2, 2, 1}, {3, 2, 1, 0, 2}}}, s.n, 2, 3});
}

TEST(conv3dnew, GivesPlainSums) {
  for (const LongType mode : {kValidMode, kSameMode}) {
    expectConv("conv3dnew", {{{{6, 2, 2, 1}, {7, 3, 1, 0, 2}, {8, 3, 3, 2}}, mode}});
  }
  expectConv("conv3dnew", {{{{9, 3}, {10, 2}, {11, 3}}, kSameMode}, 1, 16, 16});
}

TEST(conv3dnew, RefusesCausalPadding) {
  const NDArray one = f32.zeros({1, 1, 1, 1, 1});
  const WindowCase window = {{{1, 1}, {1, 1}, {1, 1}}, kCausalMode};
  EXPECT_TRUE(
      refuses("conv3dnew", {.inputs = {one, one}, .ints = window.arguments()}, "padding_mode"));
}

SAMPLES(pointwise_conv2d) {
  s.add({.inputs = {s.data({s.n, 3, 2, 4}), s.data({1, 1, 3, 5}), s.data({1, 5})}});
  s.add({.inputs = {s.data({2, 3, 2, 4}), s.data({s.n, 4, 1, 1})}, .ints = {1, 1}});
}

TEST(pointwise_conv2d, MixesTheChannelsOfEachPixel) {
  const Call call = {.inputs = {f32({1, 1, 2, 2}, {1, 2, 3, 4}), f32({1, 1, 2, 1}, {10, 1})},
                     .ints = {1}};
  EXPECT_TRUE(isEqual(run("pointwise_conv2d", call), f32({1, 1, 2, 1}, {12, 34})));
}

}  // namespace
}  // namespace sd::test
