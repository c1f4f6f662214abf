#include "harness/op_test.h"
#include "harness/scaling.h"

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

void expectClippingAtAnyScale(const std::string& op) {
  const NDArray x = f64({2, 3}, {7, -7, 6, 0.5, 0.25, 0});
  expectAtAnyScale(op, {{x}, {2}, {1}}, {.degrees = {1}, .floats = {0}});
  expectAtAnyScale(op + "_bp", {{x, f64.counting({2, 3})}, {2}, {1}},
                   {.degrees = {0}, .floats = {0}});
}

TEST(clipbynorm, WorksAtAnyScale) {
  expectClippingAtAnyScale("clipbynorm");

  const Call call = {{f32({2, 2}, {3e38, 3e38, 0.3, 0.4})}, {std::sqrt(2)}, {1}};
  EXPECT_TRUE(isClose(run("clipbynorm", call), f32({2, 2}, {1, 1, 0.3, 0.4})));
}

TEST(clipbyavgnorm, WorksAtAnyScale) {
  expectClippingAtAnyScale("clipbyavgnorm");
}

}  // namespace
}  // namespace sd::test
