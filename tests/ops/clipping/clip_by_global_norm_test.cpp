#include "harness/op_test.h"
#include "harness/scaling.h"

namespace sd::test {
namespace {

SAMPLES(clip_by_global_norm) {
  s.add({.inputs = {s.data({3, s.n}), s.data({s.n})}, .floats = {1}});
  s.add({.inputs = {s.data({s.n})}, .floats = {1000}});
}

TEST(clip_by_global_norm, ScalesAllInputsAlikeAndGivesTheNorm) {
  const Arrays outputs =
      runAll("clip_by_global_norm", {.inputs = {f32({6}), f32({0, 8})}, .floats = {5}});
  ASSERT_EQ(outputs.size(), 3);
  EXPECT_TRUE(isEqual(outputs[0], f32({3})));
  EXPECT_TRUE(isEqual(outputs[1], f32({0, 4})));
  EXPECT_TRUE(isEqual(outputs[2], f32.scalar(10)));
}

TEST(clip_by_global_norm, SurvivesSquaresThatOverflow) {
  const Call halves = {.inputs = {f16({600, 800})}, .floats = {5}};
  EXPECT_TRUE(isClose(run("clip_by_global_norm", halves), f16({3, 4})));

  const Call floats = {.inputs = {f32({3e30, 4e30})}, .floats = {5}};
  EXPECT_TRUE(isClose(run("clip_by_global_norm", floats), f32({3, 4})));
}

TEST(clip_by_global_norm, RefusesMixedTypes) {
  const Call call = {.inputs = {f32({1}), f64({1})}, .floats = {1}};
  EXPECT_TRUE(refuses("clip_by_global_norm", call, "float32 and float64"));
}

TEST(clip_by_global_norm_bp, DropsThePartAlongXWhenItClips) {
  const Call call = {.inputs = {f64({3, 4}), f64({1, 0}), f64.scalar(5), f64.scalar(0)},
                     .floats = {1}};
  EXPECT_TRUE(isClose(run("clip_by_global_norm_bp", call), f64({0.128, -0.096})));
}

TEST(clip_by_global_norm, WorksAtAnyScale) {
  const Call call = {.inputs = {f64({6, -7}), f64({6})}, .floats = {2}};
  expectAtAnyScale("clip_by_global_norm", call, {{1, 1, 1}, {0, 1}, {0}});

  const Call vast = {.inputs = {f64({1.2e308, 1.6e308})}, .floats = {5}};
  EXPECT_TRUE(isClose(run("clip_by_global_norm", vast), f64({3, 4})));
}

TEST(clip_by_global_norm_bp, WorksAtAnyScale) {
  // At the top of the range, the norm of 10 has overflowed.
  const Call call = {{f64({5, -5, 7, 1}), f64({1, 2, 3, 4}), f64.scalar(10), f64.scalar(1)}, {2}};
  expectAtAnyScale("clip_by_global_norm_bp", call, {{0}, {0, 2}, {0}});
}

}  // namespace
}  // namespace sd::test
