#include "harness/op_test.h"

namespace sd::test {
namespace {

void overTheWholeCurve(Sampler& s) {
  s.add({.inputs = {s.data({3, s.n}, -4, 4)}});
}

SAMPLES_FROM(selu, overTheWholeCurve);
SAMPLES_FROM(sigmoid, overTheWholeCurve);
SAMPLES_FROM(hardsigmoid, overTheWholeCurve);
SAMPLES_FROM(tanh, overTheWholeCurve);
SAMPLES_FROM(hardtanh, overTheWholeCurve);
SAMPLES_FROM(rationaltanh, overTheWholeCurve);
SAMPLES_FROM(rectifiedtanh, overTheWholeCurve);
SAMPLES_FROM(softplus, overTheWholeCurve);
SAMPLES_FROM(softsign, overTheWholeCurve);
SAMPLES_FROM(cube, overTheWholeCurve);

/// The op takes the values `y` at `x`, in both wide float types.
void expectCurve(const char* op, const NDArray& x, const NDArray& y) {
  EXPECT_TRUE(isClose(run(op, {.inputs = {x}}), y));
  EXPECT_TRUE(isClose(run(op, {.inputs = {x.cast(FLOAT32)}}), y.cast(FLOAT32)));
}

TEST(selu, HasItsKnownValues) {
  expectCurve("selu", f64({-kInf, -1, 0, 1, kInf, kNan}),
              f64({-1.7580993408473768, -1.1113307378125628, 0, 1.0507009873554805, kInf, kNan}));
}

TEST(selu, KeepsTheShapelessArrayShapeless) {
  EXPECT_TRUE(run("selu", {.inputs = {NDArray()}}).shape().isShapeless());
}

TEST(selu, RefusesIntegers) {
  EXPECT_TRUE(refuses("selu", {.inputs = {i32({1})}}, "got int32"));
}

TEST(sigmoid, HasItsKnownValues) {
  expectCurve("sigmoid", f64({-kInf, -1000, 0, 2, kInf, kNan}),
              f64({0, 0, 0.5, 0.8807970779778823, 1, kNan}));
}

TEST(hardsigmoid, HasItsKnownValues) {
  expectCurve("hardsigmoid", f64({-3, 0, 1, 3, kNan}), f64({0, 0.5, 0.5 + 0.2F, 1, kNan}));
}

TEST(tanh, HasItsKnownValues) {
  expectCurve("tanh", f64({-kInf, -0.5, 0, 30, kNan}), f64({-1, -0.46211715726000974, 0, 1, kNan}));
}

TEST(hardtanh, HasItsKnownValues) {
  expectCurve("hardtanh", f64({-2, -0.5, 1, kInf, kNan}), f64({-1, -0.5, 1, 1, kNan}));
}

TEST(hardtanh_bp, CountsBothEndsAsInside) {
  const Call call = {.inputs = {f32({-1.5, -1, 1, 1.5}), f32({1, 2, 3, 4})}};
  EXPECT_TRUE(isEqual(run("hardtanh_bp", call), f32({0, 2, 3, 0})));
}

TEST(rationaltanh, HasItsKnownValues) {
  const double scale = 1.7159F;
  const double atThreeHalves = scale * (1 - 1 / (3.0 + 1.41645F));
  expectCurve("rationaltanh", f64({-1.5, 0, 1.5, kInf}),
              f64({-atThreeHalves, 0, atThreeHalves, scale}));
}

TEST(rationaltanh_bp, VanishesFarOut) {
  EXPECT_TRUE(isClose(run("rationaltanh_bp", {.inputs = {f32({1e30}), f32({1})}}), f32({0})));
}

TEST(rectifiedtanh, HasItsKnownValues) {
  expectCurve("rectifiedtanh", f64({-1, 0.5, kNan}), f64({0, 0.46211715726000974, kNan}));
}

TEST(softplus, HasItsKnownValues) {
  expectCurve("softplus", f64({-kInf, 0, 1000, kNan}), f64({0, 0.6931471805599453, 1000, kNan}));
}

TEST(softplus, IsRelativelyAccurateFarToTheLeft) {
  EXPECT_FLOAT_EQ(run("softplus", {.inputs = {f32({-40})}}).e<float>(0), 4.248354255e-18F);
}

TEST(softsign, HasItsKnownValues) {
  expectCurve("softsign", f64({-3, 0, 1}), f64({-0.75, 0, 0.5}));
}

TEST(cube, WrapsIntegers) {
  EXPECT_TRUE(isEqual(run("cube", {.inputs = {i8({-3, 6})}}), i8({-27, -40})));
}

}  // namespace
}  // namespace sd::test
