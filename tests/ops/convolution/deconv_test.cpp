#include "ops/convolution/layers.h"

namespace sd::test {
namespace {

void expectDeconv(const char* op, const LayerCase& layer) {
  expectPlainSums(op, LayerForm::Transposed, layer);
}

SAMPLES(deconv2d) {
  addLayerSamples(s, LayerForm::Transposed, {{{{5, 3, 2, 1}, {4, 2, 1, 0, 2}}}, s.n});
  addLayerSamples(s, LayerForm::Transposed, {{{{4, 3, 2}, {3, 2}}, kSameMode}, 2, s.n, 2});
}

TEST(deconv2d, AddsAScaledKernelForEachPixel) {
  const Call call = {.inputs = {f32({1, 1, 1, 2}, {1, 10}), f32({1, 3, 1, 1}, {1, 2, 3})},
                     .ints = {1, 3, 1, 2, 0, 0, 1, 1, 0}};
  EXPECT_TRUE(isEqual(run("deconv2d", call), f32({1, 1, 1, 5}, {1, 2, 13, 20, 30})));
}

TEST(deconv2d, GivesPlainSums) {
  expectDeconv("deconv2d", {{{{9, 3, 2, 1, 2}, {10, 2, 3, 2}}}});
  expectDeconv("deconv2d", {{{{8, 1, 4}, {12, 5, 2}}, kSameMode}});
  expectDeconv("deconv2d", {{{{13, 3, 1, 1}, {14, 3}}}, 2, 20, 17});
  expectDeconv("deconv2d", {{{{24, 4, 2}, {26, 4, 2}}, kSameMode}, 2, 32, 33});
}

TEST(deconv2d_bp, TakesEveryOtherModeAsSame) {
  const auto inMode = [](LongType mode) {
    return run("deconv2d_bp", {.inputs = {wholeNumbers({1, 2, 3, 3}), wholeNumbers({3, 3, 1, 2}),
                                          wholeNumbers({1, 1, 6, 6})},
                               .ints = {3, 3, 2, 2, 0, 0, 1, 1, mode}});
  };
  EXPECT_TRUE(isEqual(inMode(kCausalMode), inMode(kSameMode)));
}

SAMPLES(deconv3d) {
  addLayerSamples(s, LayerForm::Transposed, {{{{3, 2}, {4, 2, 2, 1}, {3, 2}}}, s.n, 2, 3});
}

TEST(deconv3d, GivesPlainSums) {
  expectDeconv("deconv3d", {{{{6, 2, 2, 1}, {7, 3, 1, 0, 2}, {8, 3, 3, 2}}}});
  expectDeconv("deconv3d", {{{{6, 3, 2}, {3, 2}, {6, 4, 3}}, kSameMode}});
}

void addReversedConvSamples(Sampler& s) {
  s.add({.inputs = {i64({s.n, 3, 5, 4}), s.data({3, 2, 3, 2}), s.data({s.n, 2, 3, 2})},
         .ints = {3, 2, 2, 2, 0, 0, 1, 1, kSameMode}});
  s.add({.inputs = {i64({2, 4, 4, s.n}), s.data({3, 2, 2, s.n}), s.data({2, 3, 2, 3})},
         .ints = {2, 2, 1, 1, 0, 0, 1, 2, kValidMode, 1, 2}});
}

SAMPLES_FROM(deconv2d_tf, addReversedConvSamples);
SAMPLES_FROM(conv2d_input_bp, addReversedConvSamples);

TEST(deconv2d_tf, TakesAnyShapeThatConvolvesToThatOfX) {
  Call call = {
      .inputs = {i32({1, 1, 1, 5}), f32({1, 3, 1, 1}, {1, 2, 3}), f32({1, 1, 1, 3}, {1, 10, 100})},
      .ints = {1, 3, 1, 2, 0, 0, 1, 1, kSameMode}};
  EXPECT_TRUE(isEqual(run("deconv2d_tf", call), f32({1, 1, 1, 5}, {2, 13, 20, 130, 200})));

  call.inputs[0] = i32({1, 1, 1, 7});
  EXPECT_TRUE(refuses("deconv2d_tf", call, "x must have shape [1, 1, 1, 4]"));
}

TEST(conv2d_input_bp, IsTheFirstOutputOfConv2dBp) {
  const NDArray w = wholeNumbers({3, 2, 3, 4});
  const NDArray g = wholeNumbers({2, 4, 3, 5});
  const Ints window = {3, 2, 2, 1, 0, 0, 1, 2, kCausalMode};
  EXPECT_TRUE(
      isEqual(run("conv2d_input_bp", {.inputs = {i32({2, 3, 6, 5}), w, g}, .ints = window}),
              run("conv2d_bp", {.inputs = {f64.zeros({2, 3, 6, 5}), w, g}, .ints = window})));
}

}  // namespace
}  // namespace sd::test
