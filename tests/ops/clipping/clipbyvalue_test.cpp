#include "harness/op_test.h"

namespace sd::test {
namespace {

SAMPLES(clipbyvalue) {
  s.add({.inputs = {s.data({3, s.n})}, .floats = {0, 1}});
  s.add({.inputs = {s.data({s.n}), s.data({}, -1, 0), s.data({}, 1, 1.5)}});
}

TEST(clipbyvalue, LimitsValuesAndKeepsNan) {
  const Call call = {.inputs = {f32({-kInf, 0.5, 3, kNan})}, .floats = {-1, 2}};
  EXPECT_TRUE(isEqual(run("ClipByValue", call), f32({-1, 0.5, 2, kNan})));
}

TEST(clipbyvalue, TakesIntegerBoundsAsInputs) {
  const Call call = {.inputs = {i32({1, 5, 9}), i32.scalar(2), i64.scalar(6)}};
  EXPECT_TRUE(isEqual(run("clipbyvalue", call), i32({2, 5, 6})));
}

TEST(clipbyvalue, RefusesMissingOrCrossedBounds) {
  EXPECT_TRUE(refuses("clipbyvalue", {.inputs = {f32({1})}}, "min and max are needed"));
  EXPECT_TRUE(refuses("clipbyvalue", {.inputs = {f32({1})}, .floats = {2, 1}}, "got 2 and 1"));
  EXPECT_TRUE(refuses("clipbyvalue", {.inputs = {f32({1}), f32({2}), f32({1})}}, "got 2 and 1"));
}

TEST(clipbyvalue_bp, SendsEachGradientToXOrToTheBoundThatItHit) {
  const Arrays gradients = runAll(
      "clipbyvalue_bp",
      {.inputs = {f32({-5, -4, 0, 1, 3}), f32.scalar(-1), f32.scalar(1), f32({1, 2, 4, 8, 16})}});
  EXPECT_TRUE(isEqual(gradients[0], f32({0, 0, 4, 8, 0})));
  EXPECT_TRUE(isEqual(gradients[1], f32.scalar(3)));
  EXPECT_TRUE(isEqual(gradients[2], f32.scalar(16)));
}

}  // namespace
}  // namespace sd::test
