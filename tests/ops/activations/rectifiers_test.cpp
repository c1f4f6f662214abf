#include "harness/op_test.h"

namespace sd::test {
namespace {

void withCutoff(Sampler& s) {
  s.add({.inputs = {s.data({3, s.n})}, .floats = {0}});
  s.add({.inputs = {s.data({s.n}, -8, 8)}, .floats = {1}});
}

void withOptionalFloat(Sampler& s) {
  s.add({.inputs = {s.data({3, s.n})}});
  s.add({.inputs = {s.data({s.n})}, .floats = {0.5}});
}

SAMPLES_FROM(relu, withCutoff);
SAMPLES_FROM(relu6, withCutoff);
SAMPLES_FROM(lrelu, withOptionalFloat);
SAMPLES_FROM(thresholdedrelu, withOptionalFloat);
SAMPLES_FROM(elu, withOptionalFloat);

TEST(relu, RaisesValuesToTheCutoffAndKeepsNan) {
  const Call call = {.inputs = {f32({-2, 0.25, 3, kNan})}, .floats = {0.5}};
  EXPECT_TRUE(isEqual(run("relu", call), f32({0.5, 0.5, 3, kNan})));
}

TEST(relu, KeepsLargeIntegersExact) {
  const LongType large = (LongType{1} << 60) + 1;
  EXPECT_TRUE(isEqual(run("relu", {.inputs = {i64({-1, large})}, .floats = {0}}), i64({0, large})));
}

TEST(relu, NeedsItsCutoff) {
  EXPECT_TRUE(refuses("relu", {.inputs = {f32({1})}}, "float argument 0 (cutoff) is missing"));
}

TEST(relu_bp, FollowsTheCutoff) {
  const Call call = {.inputs = {f32({0.25, 0.5, 1}), f32({7, 8, 9})}, .floats = {0.5}};
  EXPECT_TRUE(isEqual(run("relu_bp", call), f32({0, 0, 9})));
}

TEST(relu_bp, PairsAGradientOfAnotherShapeByPosition) {
  const NDArray x = f32({2, 2}, {1, -1, -1, 1});
  EXPECT_TRUE(
      isEqual(run("relu_bp", {.inputs = {x, f32({1, 2, 3, 4})}}), f32({2, 2}, {1, 0, 0, 4})));
  EXPECT_TRUE(isEqual(run("relu_bp", {.inputs = {x, f32.scalar(5)}}), f32({2, 2}, {5, 0, 0, 5})));
  EXPECT_TRUE(refuses("relu_bp", {.inputs = {x, f32({1, 2, 3})}}, "[3]"));
}

TEST(relu6, ClampsAndKeepsNan) {
  const Call call = {.inputs = {f32({-1, 3, 7, kNan})}, .floats = {0}};
  EXPECT_TRUE(isEqual(run("relu6", call), f32({0, 3, 6, kNan})));
}

TEST(lrelu, ScalesNegativeValues) {
  EXPECT_TRUE(isEqual(run("lrelu", {.inputs = {f32({-4, 2})}, .floats = {0.25}}), f32({-1, 2})));
}

TEST(thresholdedrelu, ZeroesValuesUpToTheta) {
  const Call call = {.inputs = {f32({0.5, 1, 2, kNan})}, .floats = {1}};
  EXPECT_TRUE(isEqual(run("thresholdedrelu", call), f32({0, 0, 2, 0})));
}

TEST(thresholdedrelu_bp, ComparesFloat32WithTheUnroundedTheta) {
  const Call call = {.inputs = {f32({0.09, 0.1}), f32({2, 3})}, .floats = {0.1}};
  EXPECT_TRUE(isEqual(run("thresholdedrelu_bp", call), f32({0, 3})));
}

TEST(elu, ApproachesMinusAlpha) {
  const Call call = {.inputs = {f64({-kInf, -1, 0, 2})}, .floats = {2}};
  EXPECT_TRUE(isClose(run("elu", call), f64({-2, -1.2642411176571153, 0, 2})));
}

SAMPLES(prelu) {
  s.add({.inputs = {s.data({s.n, 2, 3}), s.data({2, 3})}});
  s.add({.inputs = {s.data({2, s.n, 3}), s.data({3})}, .ints = {1}});
}

TEST(prelu, SharesAlphaAlongTheGivenAxes) {
  const NDArray x = f32({1, 2, 2}, {-1, -2, 3, -4});
  const NDArray alpha = f32({2, 10});
  EXPECT_TRUE(isEqual(run("prelu", {.inputs = {x, alpha}, .ints = {1}}),
                      f32({1, 2, 2}, {-2, -20, 3, -40})));
  EXPECT_TRUE(
      isEqual(run("prelu", {.inputs = {x, alpha}, .ints = {0}}), f32({1, 2, 2}, {-2, -4, 3, -40})));
}

TEST(prelu, RefusesAScalarAndAnAlphaOfTheWrongSize) {
  EXPECT_TRUE(refuses("prelu", {.inputs = {f32.scalar(1), f32({1})}}, "batch axis"));
  EXPECT_TRUE(refuses("prelu", {.inputs = {f32.zeros({2, 3}), f32({1, 2})}}, "3 elements"));
}

TEST(prelu_bp, TakesALargeBatch) {
  const Call call = {.inputs = {f32.filled({100, 1}, -1), f32({0.5}), f32.filled({100, 1}, 2)}};
  EXPECT_TRUE(isEqual(runAll("prelu_bp", call)[1], f32({-200})));
}

SAMPLES(crelu) {
  s.add({.inputs = {s.data({3, s.n})}});
}

TEST(crelu, JoinsThePositiveAndNegativeParts) {
  EXPECT_TRUE(isEqual(run("crelu", {.inputs = {f32({1, -2})}}), f32({1, 0, 0, 2})));
}

}  // namespace
}  // namespace sd::test
