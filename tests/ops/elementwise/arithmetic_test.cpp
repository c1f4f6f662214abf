#include "ops/elementwise/sampling.h"

namespace sd::test {
namespace {

SAMPLES_FROM(add, broadcastPairs);
SAMPLES_FROM(subtract, broadcastPairs);
SAMPLES_FROM(reversesubtract, broadcastPairs);
SAMPLES_FROM(squaredsubtract, broadcastPairs);
SAMPLES_FROM(multiply, broadcastPairs);
SAMPLES_FROM(maximum, broadcastPairs);
SAMPLES_FROM(minimum, broadcastPairs);
SAMPLES_FROM(abs_maximum, broadcastPairs);
SAMPLES_FROM(abs_minimum, broadcastPairs);
SAMPLES_FROM(assign, broadcastPairs);
SAMPLES_FROM(relative_error, broadcastPairs);

SAMPLES_FROM(abs, anyValues);
SAMPLES_FROM(sign, anyValues);
SAMPLES_FROM(negative, anyValues);
SAMPLES_FROM(one_minus, anyValues);
SAMPLES_FROM(times_one_minus, anyValues);
SAMPLES_FROM(stop_gradient, anyValues);

SAMPLES(affine) {
  s.add({.inputs = {s.data({3, s.n})}, .floats = {1.5, -2}});
  anyValues(s);
}

TEST(add, BroadcastsBothInputs) {
  EXPECT_TRUE(
      gives("add", {f32({2, 1}, {10, 20}), f32({1, 2, 3})}, f32({2, 3}, {11, 12, 13, 21, 22, 23})));
}

TEST(subtract, LaysYAlongWhicheverAxesItSpans) {
  const NDArray x = f32.counting({2, 3, 70});
  for (const Dims& dims :
       {Dims{70}, Dims{3, 70}, Dims{2, 1, 1}, Dims{2, 3, 1}, Dims{3, 1}, Dims{2, 1, 70}}) {
    const NDArray y = f32.counting(dims);
    const NDArray stretched = views::broadcast(y, x.dims()).dup();
    EXPECT_TRUE(gives("subtract", {x, y}, run("subtract", {.inputs = {x, stretched}})));
  }
}

TEST(add, TakesTheOtherShapeBesideAScalar) {
  EXPECT_TRUE(gives("add", {f32({1, 1}, {1}), f32({1, 2})}, f32({2, 3})));
}

TEST(add, RefusesShapesThatDoNotBroadcast) {
  EXPECT_TRUE(refuses("add", {.inputs = {f32({1, 2}), f32({1, 2, 3})}}, "[2] and [3]"));
  EXPECT_TRUE(refuses("add", {.inputs = {f32.zeros({0}), f32({1, 2, 3})}}, "[0] and [3]"));
}

TEST(add, IsOrOnBools) {
  EXPECT_TRUE(gives("add", {boolean({1, 1, 0}), f32({1, 0, 0.5})}, boolean({1, 1, 1})));
}

TEST(add_bp, GivesZerosBesideAnEmptyInput) {
  EXPECT_TRUE(gives("add_bp", {f32({1}), f32.zeros({0}), f32.zeros({0})}, f32({0})));
}

TEST(add_bp, ConvertsAnIntegerGradient) {
  EXPECT_TRUE(gives("add_bp", {f32({1}), f32({1, 2}), i32({3, 4})}, f32({7})));
}

TEST(add_bp, RefusesAGradientOfAnotherShape) {
  EXPECT_TRUE(refuses("add_bp", {.inputs = {f32({1, 2}), f32({1, 2}), f32({1})}},
                      "grad must have the shape [2]"));
}

TEST(subtract, ConvertsYToTheTypeOfX) {
  EXPECT_TRUE(gives("subtract", {i32({5, 7}), f32({0.5, 2.5})}, i32({5, 5})));
}

TEST(reversesubtract, TakesXFromY) {
  EXPECT_TRUE(gives("reversesubtract", {u8({1, 3}), u8({5, 2})}, u8({4, 255})));
}

TEST(squaredsubtract, SquaresTheDifference) {
  EXPECT_TRUE(gives("squaredsubtract", {i32({1, 5}), i32({4})}, i32({9, 1})));
}

TEST(multiply, KeepsEveryBitOfAnInteger) {
  EXPECT_TRUE(gives("multiply", {i64({3002399751580331}), i64({3})}, i64({9007199254740993})));
}

TEST(maximum, GivesYForANanUnlessXIsALoneScalar) {
  EXPECT_TRUE(gives("maximum", {f32({1, kNan, 1}), f32({2, 3, kNan})}, f32({2, 3, kNan})));
  EXPECT_TRUE(gives("maximum", {f32.scalar(1), f32({kNan, 2})}, f32({1, 2})));
}

TEST(maximum_bp, GivesATieToBothInputs) {
  const Arrays gradients =
      runAll("maximum_bp", {.inputs = {f32({1, 2, 3}), f32({2}), f32({1, 10, 100})}});
  EXPECT_TRUE(isEqual(gradients[0], f32({0, 10, 100})));
  EXPECT_TRUE(isEqual(gradients[1], f32({11})));
}

TEST(minimum, TakesTheLesser) {
  EXPECT_TRUE(gives("minimum", {i8({-3, 4}), i8({2})}, i8({-3, 2})));
}

TEST(abs_maximum, KeepsTheSign) {
  EXPECT_TRUE(gives("abs_maximum", {i8({-128, 1, 2}), i8({127, -3, -2})}, i8({-128, -3, -2})));
}

TEST(abs_minimum, KeepsTheSign) {
  EXPECT_TRUE(gives("abs_minimum", {f32({-1, 4}), f32({2, -3})}, f32({-1, -3})));
}

TEST(assign, BroadcastsAndConvertsY) {
  EXPECT_TRUE(gives("assign", {i32.zeros({2, 2}), f32({1.5, -2.5})}, i32({2, 2}, {1, -2, 1, -2})));
}

TEST(relative_error, IsZeroForTwoZeros) {
  EXPECT_TRUE(gives("relative_error", {f32({0, 1}), f32({0, 3})}, f32({0, 0.5})));
}

TEST(abs, DropsTheSign) {
  EXPECT_TRUE(gives("abs", {f32({-2, 0, kNan})}, f32({2, 0, kNan})));
  EXPECT_TRUE(gives("abs", {i8({-128, -5})}, i8({-128, 5})));
}

TEST(sign, IsZeroForNan) {
  EXPECT_TRUE(gives("sign", {f32({-2, 0, 3, kNan})}, f32({-1, 0, 1, 0})));
}

TEST(negative, FlipsTheSign) {
  EXPECT_TRUE(gives("negative", {i32({-2, 3})}, i32({2, -3})));
}

TEST(one_minus, TakesXFromOne) {
  EXPECT_TRUE(gives("one_minus", {i32({-2, 3})}, i32({3, -2})));
}

TEST(times_one_minus, IsAParabola) {
  EXPECT_TRUE(gives("times_one_minus", {f32({0.5, 3})}, f32({0.25, -6})));
}

TEST(affine, ScalesAndThenShifts) {
  EXPECT_TRUE(isEqual(run("affine", {.inputs = {f32({1, 2})}, .floats = {3, 4}}), f32({7, 10})));
}

TEST(stop_gradient, Copies) {
  EXPECT_TRUE(gives("stop_gradient", {i16({1, 2})}, i16({1, 2})));
}

SAMPLES_FROM(max_or_nan, broadcastPairs);
SAMPLES_FROM(min_or_nan, broadcastPairs);

TEST(max_or_nan, GivesNanFromEitherSide) {
  EXPECT_TRUE(gives("max_or_nan", {f32({1, kNan, 3, 4}), f32({2, 2, kNan, -kInf})},
                    f32({2, kNan, kNan, 4})));
  EXPECT_TRUE(gives("max_or_nan", {i8({-3, 5}), i8.scalar(0)}, i8({0, 5})));
}

TEST(min_or_nan, GivesNanFromEitherSide) {
  EXPECT_TRUE(gives("min_or_nan", {f32({1, kNan, 3, 4}), f32({2, 2, kNan, -kInf})},
                    f32({1, kNan, kNan, -kInf})));
  EXPECT_TRUE(gives("min_or_nan", {i8({-3, 5}), i8.scalar(0)}, i8({-3, 0})));
}

SAMPLES(raise_to) {
  positivePairs(s);
  if (isFloat(s.type)) s.add({.inputs = {s.data({s.n}, 1, 3), f32.filled({s.n}, 0.3)}});
}

TEST(raise_to, KeepsTheExponentAsItIs) {
  EXPECT_TRUE(gives("raise_to", {i32({4, 27, 10}), f32.scalar(0.5)}, i32({2, 5, 3})));
  EXPECT_TRUE(gives("raise_to", {f16({-1, -1}), i64({4097, 4098})}, f16({-1, 1})));
  EXPECT_TRUE(gives("raise_to", {i64({3}), u8({39})}, i64({4052555153018976267})));
}

}  // namespace
}  // namespace sd::test
