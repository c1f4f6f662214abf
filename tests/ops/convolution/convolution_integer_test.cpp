#include "harness/op_test.h"
#include "harness/settings.h"

namespace sd::test {
namespace {

SAMPLES(convolution_integer) {
  s.add({.inputs = {s.indices({s.n, 2, 5}, 256, UINT8), s.indices({3, 2, 2}, 128, INT8)}});
  s.add({.inputs = {s.indices({1, 64, 3, s.n}, 256, UINT8), s.indices({2, 32, 3, 3}, 256, UINT8),
                    u8({7}), u8({1, 200})},
         .ints = {2, 1}});
}

TEST(convolution_integer, PadsWithTheZeroPoint) {
  const Call call = {
      .inputs = {u8({1, 1, 2}, {3, 5}), i8({2, 1, 2}, {1, 10, 0, -1}), u8({1}), i8({0, 1})},
      .ints = {1, 0, 1, 1, 1, 1}};
  EXPECT_TRUE(isEqual(run("convolution_integer", call), i32({1, 2, 3}, {20, 42, 4, -4, -10, -4})));
}

TEST(convolution_integer, IsExactPastTheDigitsOfAFloat) {
  const Call call = {.inputs = {u8.filled({1, 101, 20, 20}, 255), u8.filled({16, 101, 3, 3}, 255)}};
  EXPECT_TRUE(
      isEqual(run("convolution_integer", call), i32.filled({1, 16, 18, 18}, 909 * 255 * 255)));
}

TEST(convolution_integer, GivesTheSameSumsByEveryMethodOnEveryTarget) {
  struct Layer {
    Dims x;
    Dims w;
    std::vector<LongType> ints;
  };
  const Layer layers[] = {
      {{2, 3, 13, 15}, {70, 3, 7, 7}, {1, 0, 2, 2, 3, 3, 3, 3, 1, 1}},
      {{2, 24, 5, 7}, {40, 24, 1, 1}, {}},
      {{2, 35, 9, 14}, {37, 35, 3, 3}, {1, 0, 1, 1, 1, 0, 2, 1, 1, 1}},
      {{1, 160, 3, 6}, {33, 160, 3, 3}, {1, 1}},
      {{1, 15, 6, 6}, {21, 5, 2, 3}, {3, 0, 1, 2, 1, 1, 1, 1, 2, 1}},
      {{1, 139, 5, 11}, {139, 1, 3, 3}, {139, 1}},
      {{2, 5, 150}, {5, 1, 4}, {5, 2}},
      {{1, 4, 3, 4, 5}, {5, 4, 3, 2, 3}, {1, 1}},
  };

  Sampler s(0, DOUBLE);
  for (const Layer& layer : layers) {
    // Without VNNI, small weights are multiplied in another way than large ones.
    for (const double largest : {20.0, 127.0}) {
      const DataType type = largest == 20 ? UINT8 : INT8;
      const NDArray x = s.data(layer.x, type == UINT8 ? 0 : -128, 255).cast(type);
      const NDArray w = s.data(layer.w, -largest, largest).cast(INT8);
      const auto centred = [](const NDArray& levels, double zeroPoint) {
        return run("subtract", {.inputs = {levels.cast(DOUBLE), f64({zeroPoint})}});
      };

      const NDArray expected =
          run("convolution", {.inputs = {centred(x, 9), centred(w, -3)}, .ints = layer.ints});
      const Call call = {.inputs = {x, w, u8({9}).cast(type), i8({-3})}, .ints = layer.ints};
      forEachVectorTarget(
          [&] { EXPECT_TRUE(isEqual(run("convolution_integer", call), expected.cast(INT32))); });
    }
  }
}

SAMPLES(quantized_convolution) {
  s.add({.inputs = {s.indices({s.n, 2, 3, 3}, 256, UINT8), s.data({}, 0.1, 0.2), u8({100}),
                    s.indices({3, 2, 2, 2}, 128, INT8), s.data({3}, 0.1, 0.2), i8({60, 64, 70}),
                    s.data({}, 1, 2), u8({128}), i32({100, 0, -100})}});
}

TEST(quantized_convolution, AddsTheBiasAndRescalesEachChannel) {
  const Call call = {.inputs = {u8({1, 1, 2}, {11, 101}), f32({2}), u8({1}), i8({2, 1, 1}, {1, -3}),
                                f32({0.5, 4}), i8({0}), f32({2}), u8({200}), i32({2, 10})}};
  EXPECT_TRUE(isEqual(run("quantized_convolution", call), u8({1, 2, 2}, {206, 251, 120, 0})));
}

}  // namespace
}  // namespace sd::test
