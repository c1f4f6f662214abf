#include "harness/op_test.h"
#include "harness/settings.h"

namespace sd::test {
namespace {

constexpr const char* kHalvesRound = "16-bit quotients are rounded";

SAMPLES(quantize_linear) {
  const auto add = [&](Call call) {
    s.add(std::move(call)).without(Expectation::SameValuesInEveryType, kHalvesRound);
  };
  add({.inputs = {s.data({2, s.n}), f32.scalar(0.01)}});
  add({.inputs = {s.data({s.n, 3, 2}), s.data({3}, 1, 2), i8({1, -2, 3})}});
  add({.inputs = {s.data({s.n, 5}), s.data({s.n, 3}, 1, 2), s.indices({s.n, 3}, 9, UINT16)},
       .ints = {-1, 2, 3}});
}

TEST(quantize_linear, RoundsHalvesToEvenAndSaturates) {
  const NDArray x = f32({1, 3, -1, 1000, -1000, kInf, kNan});
  EXPECT_TRUE(isEqual(run("quantize_linear", {.inputs = {x, f32.scalar(2), u8.scalar(127)}}),
                      u8({127, 129, 127, 255, 0, 255, 0})));
  EXPECT_TRUE(isEqual(
      run("quantize_linear", {.inputs = {x, f32.scalar(1)}, .ints = {0, 0, 4}, .dtypes = {INT8}}),
      i8({1, 3, -1, 7, -8, 7, 0})));
}

TEST(quantize_linear, GivesWithOneScaleWhatItDoesWithMany) {
  NDArray x = Sampler(0, FLOAT32).data({3, 47}, -40, 40);
  x.p(5, std::numeric_limits<float>::quiet_NaN());
  x.p(6, -std::numeric_limits<float>::infinity());
  x.p(7, 1e30F);
  x.p(8, 0.625F);

  for (const NDArray& zeroPoint : {u8({101}), i8({-7})}) {
    const NDArray scales = f32.filled({47}, 0.25);
    const NDArray levels = run("quantize_linear", {.inputs = {x, scales, zeroPoint}});
    const NDArray floats = run("dequantize_linear", {.inputs = {levels, scales, zeroPoint}});
    forEachVectorTarget([&] {
      EXPECT_TRUE(isEqual(run("quantize_linear", {.inputs = {x, f32({0.25}), zeroPoint}}), levels));
      EXPECT_TRUE(
          isEqual(run("dequantize_linear", {.inputs = {levels, f32({0.25}), zeroPoint}}), floats));
    });
  }
}

TEST(quantize_linear, TakesAScaleForEachIndexOrBlock) {
  const NDArray x = f32.filled({2, 3}, 12);
  EXPECT_TRUE(
      isEqual(run("quantize_linear", {.inputs = {x, f32({1, 2}), i16({0, -9})}, .ints = {0}}),
              i16({2, 3}, {12, 12, 12, -3, -3, -3})));
  EXPECT_TRUE(
      isEqual(run("quantize_linear", {.inputs = {x, f32({2, 2}, {1, 2, 3, 4})}, .ints = {1, 2}}),
              u8({2, 3}, {12, 12, 6, 4, 4, 3})));
}

TEST(quantize_linear, DividesHalvesInTheirOwnPrecision) {
  const NDArray y = run("quantize_linear", {.inputs = {f16({10000}), f16({3}), i16({0})}});
  EXPECT_TRUE(isEqual(y, i16({3334})));
}

TEST(quantize_linear, RefusesScalesAndRangesThatDoNotFit) {
  const NDArray x = f32.zeros({2, 3});
  const char* op = "quantize_linear";
  EXPECT_TRUE(refuses(op, {.inputs = {x, f32({1, 2})}}, "axis 1 of shape [2, 3]"));
  EXPECT_TRUE(refuses(op, {.inputs = {x, f32({1, 2})}, .ints = {1, 2}}, "shape [2, 2]"));
  EXPECT_TRUE(refuses(op, {.inputs = {x, f32({1})}, .ints = {1, 0, 9}}, "bits"));
  EXPECT_TRUE(refuses(op, {.inputs = {x, f32({1}), u8({0})}, .dtypes = {INT8}}, "zero_point"));
}

SAMPLES(dequantize_linear) {
  s.add({.inputs = {s.indices({2, s.n}, 256, UINT8), s.data({})}});
  s.add({.inputs = {s.indices({s.n, 3, 2}, 99, INT8), s.data({3}), i8({1, -2, 3})}});
  s.add({.inputs = {s.indices({5, s.n}, 99, INT32), s.data({2, s.n})}, .ints = {0, 3}});
}

TEST(dequantize_linear, GivesTheDtypeOfTheScaleOrTheOneAskedFor) {
  Call call = {.inputs = {u8({3, 1}, {0, 3, 255}), f16({2, 1}, {2, 0.5}), u8({2, 1}, {128, 1})},
               .ints = {0, 2}};
  EXPECT_TRUE(isEqual(run("dequantize_linear", call), f16({3, 1}, {-256, -250, 127})));
  call.dtypes = {DOUBLE};
  EXPECT_TRUE(isEqual(run("dequantize_linear", call), f64({3, 1}, {-256, -250, 127})));
}

SAMPLES(dynamic_quantize_linear) {
  s.add({.inputs = {s.data({3, s.n})}});
}

TEST(dynamic_quantize_linear, CoversTheValuesAndZero) {
  Arrays y = runAll("dynamic_quantize_linear", {.inputs = {f32({-10, 500, 3})}});
  EXPECT_TRUE(isEqual(y.at(0), u8({0, 255, 7})));
  EXPECT_TRUE(isEqual(y.at(1), f32.scalar(2)));
  EXPECT_TRUE(isEqual(y.at(2), u8.scalar(5)));

  y = runAll("dynamic_quantize_linear", {.inputs = {f32({-255, -55})}});
  EXPECT_TRUE(isEqual(y.at(0), u8({0, 200})));
  EXPECT_TRUE(
      isEqual(runAll("dynamic_quantize_linear", {.inputs = {f32({0})}}).at(1), f32.scalar(1)));
}

}  // namespace
}  // namespace sd::test
