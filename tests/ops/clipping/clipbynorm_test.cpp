#include "harness/op_test.h"

namespace sd::test {
namespace {

void slicesAndLimits(Sampler& s) {
  s.add({.inputs = {s.data({3, s.n})}, .floats = {0.125}});
  s.add({.inputs = {s.data({2, s.n, 3})}, .floats = {0.625}, .ints = {-1}});
  s.add({.inputs = {s.data({s.n, 3}), f32.scalar(0.25)}, .ints = {0}});
}

SAMPLES_FROM(clipbynorm, slicesAndLimits);
SAMPLES_FROM(clipbyavgnorm, slicesAndLimits);

TEST(clipbynorm, ScalesOnlyTheSlicesThatAreTooLong) {
  const Call call = {.inputs = {f32({2, 2}, {6, 8, 0.3, 0.4})}, .floats = {5}, .ints = {1}};
  EXPECT_TRUE(isClose(run("clipbynorm", call), f32({2, 2}, {3, 4, 0.3, 0.4})));
}

TEST(clipbynorm, RefusesAnAxisOutOfRange) {
  const Call call = {.inputs = {f32.zeros({2, 2})}, .floats = {1}, .ints = {2}};
  EXPECT_TRUE(refuses("clipbynorm", call, "axis 2"));
}

TEST(clipbynorm_bp, ProjectsTheGradient) {
  const Call call = {.inputs = {f64({3, 4}), f64({1, 0})}, .floats = {1}};
  EXPECT_TRUE(isClose(run("clipbynorm_bp", call), f64({0.128, -0.096})));
}

TEST(clipbyavgnorm, DividesTheNormByTheCount) {
  const Call call = {.inputs = {f32({2, 3}, {-3, 0, 0, 4, 0, 0})}, .floats = {0.8}};
  EXPECT_TRUE(isClose(run("clipbyavgnorm", call), f32({2, 3}, {-2.88, 0, 0, 3.84, 0, 0})));
}

TEST(clipbyavgnorm_bp, ProjectsTheGradient) {
  const Call call = {.inputs = {f64({3, 4}), f64({1, 1})}, .floats = {1}};
  EXPECT_TRUE(isClose(run("clipbyavgnorm_bp", call), f64({0.064, -0.048})));
}

}  // namespace
}  // namespace sd::test
