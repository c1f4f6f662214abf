#include "harness/op_test.h"

namespace sd::test {
namespace {

SAMPLES(matmul_integer) {
  s.add({.inputs = {s.indices({s.n, 3}, 256, UINT8), s.indices({2, 3, 4}, 128, INT8)}});
  s.add({.inputs = {s.indices({2, s.n}, 256, UINT8), s.indices({s.n, 3}, 256, UINT8), u8({9, 200}),
                    u8({1, 2, 3})}});
}

TEST(matmul_integer, SubtractsAZeroPointFromEachRowAndColumn) {
  const NDArray y = run(
      "matmul_integer",
      {.inputs = {u8({2, 2}, {1, 2, 3, 4}), i8({2, 2}, {5, 6, 7, -8}), u8({1, 10}), i8({0, -1})}});
  EXPECT_TRUE(isEqual(y, i32({2, 2}, {7, -7, -77, -7})));
}

TEST(matmul_integer, BroadcastsStacksAndTheirZeroPoints) {
  const Call call = {.inputs = {i8({2, 1, 1, 2}, {1, 2, -3, 4}), u8({2, 2, 1}, {10, 20, 200, 100}),
                                i8({2, 1, 1, 1}, {0, 1}), u8({2, 1, 1}, {0, 100})}};
  EXPECT_TRUE(isEqual(run("matmul_integer", call), i32({2, 2, 1, 1}, {50, 100, 20, -400})));
}

TEST(matmul_integer, IsExactPastTheDigitsOfAFloat) {
  const Call call = {
      .inputs = {u8.filled({4099}, 255), i8.filled({4099}, -128), u8.zeros({0}), i8({127})}};
  EXPECT_TRUE(isEqual(run("matmul_integer", call), i32.scalar(-255 * 255 * 4099)));
}

TEST(matmul_integer, RefusesShapesAndZeroPointsThatDoNotFit) {
  const NDArray a = u8.zeros({2, 3});
  const NDArray b = u8.zeros({3, 4});
  EXPECT_TRUE(refuses("matmul_integer", {.inputs = {a, a}}, "cannot be multiplied"));
  EXPECT_TRUE(refuses("matmul_integer", {.inputs = {a, b, u8({1, 2, 3})}}, "a_zero_point"));
  EXPECT_TRUE(refuses("matmul_integer", {.inputs = {a, b, a}}, "broadcast to shape [2, 1]"));
  EXPECT_TRUE(refuses("matmul_integer", {.inputs = {a, b, i8({1})}}, "uint8"));
}

SAMPLES(quantized_matmul) {
  s.add({.inputs = {s.indices({s.n, 5}, 256, UINT8), s.data({}, 0.1, 0.2), u8({100}),
                    s.indices({5, 3}, 128, INT8), s.data({3}, 0.1, 0.2), i8({60, 64, 70}),
                    s.data({}, 1, 2), u8({128})}});
}

TEST(quantized_matmul, RescalesEachRowAndColumnAndSaturates) {
  const NDArray y = run("quantized_matmul", {.inputs = {u8({2, 1}, {11, 101}), f32({1, 2}), u8({1}),
                                                        i8({1, 2}, {1, -3}), f32({0.5, 4}), i8({0}),
                                                        f32({2}), i8({-1})}});
  EXPECT_TRUE(isEqual(y, i8({2, 2}, {1, -61, 49, -128})));
}

SAMPLES(matmul_nbits) {
  const auto bytes = [&](DimSpan dims) { return s.indices(dims, 256, UINT8); };
  s.add({.inputs = {s.data({s.n, 16}), bytes({3, 1, 8}), s.data({3})}});
  s.add({.inputs = {s.data({2, 1, 20}), bytes({s.n, 3, 2}), s.data({s.n, 3}), bytes({s.n}),
                    s.data({s.n})},
         .ints = {2}});
  s.add({.inputs = {s.data({7}), bytes({70, 2, 4}), s.data({140}), s.data({70, 2})}, .ints = {8}});
}

TEST(matmul_nbits, ReadsTheLowestBitsFirstAndCentresThemByDefault) {
  Call call = {.inputs = {f32({1, 10, 100}), u8({1, 2, 1}, {0xA9, 0xF3}), f32({1, 2})}};
  EXPECT_TRUE(isEqual(run("matmul_nbits", call), f32({1 + 20 - 1000})));

  call.inputs.insert(call.inputs.end(), {u8({0x10}), f32({0.5})});
  EXPECT_TRUE(isEqual(run("matmul_nbits", call), f32({9 + 100 + 400 + 0.5})));
  call.inputs[3] = f32({1, 2.5});
  EXPECT_TRUE(isEqual(run("matmul_nbits", call), f32({8 + 90 + 100 + 0.5})));
}

TEST(matmul_nbits, RoundsXToBytesOnlyAtAccuracyLevel4) {
  Call call = {.inputs = {f32({127, 0.25}), u8.filled({1, 1, 16}, 0x99), f32({2})}, .ints = {4, 3}};
  EXPECT_TRUE(isEqual(run("matmul_nbits", call), f32({254.5})));
  call.ints = {4, 4};
  EXPECT_TRUE(isEqual(run("matmul_nbits", call), f32({254})));

  call.ints = {4, 5};
  EXPECT_TRUE(refuses("matmul_nbits", call, "accuracy_level"));
  call.ints = {4, 4, 3};
  EXPECT_TRUE(refuses("matmul_nbits", call, "depth"));
}

TEST(matmul_nbits, RefusesPartsThatDoNotFit) {
  const NDArray w = u8.zeros({1, 2, 1});
  EXPECT_TRUE(
      refuses("matmul_nbits", {.inputs = {f32.zeros({5}), w, f32({1, 2})}}, "2 blocks of 2"));
  EXPECT_TRUE(refuses("matmul_nbits", {.inputs = {f32.zeros({4}), w, f32({1})}}, "scales"));
  EXPECT_TRUE(
      refuses("matmul_nbits", {.inputs = {f32.zeros({4}), w, f32({1})}, .ints = {3}}, "bits"));
}

}  // namespace
}  // namespace sd::test
