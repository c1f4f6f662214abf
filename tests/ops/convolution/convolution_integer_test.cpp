#include "harness/op_test.h"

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
