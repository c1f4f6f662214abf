#include "harness/op_test.h"

namespace sd::test {
namespace {

SAMPLES(apply_sgd) {
  s.add({.inputs = {s.data({3, s.n}), s.data({3, s.n})}, .floats = {0.25}});
  s.add({.inputs = {s.data({s.n}), s.data({s.n}), s.data({})}});
}

TEST(apply_sgd, StepsAgainstTheGradient) {
  const Call call = {.inputs = {f32({1, 2}), f32({4, -2})}, .floats = {0.5}};
  EXPECT_TRUE(isEqual(run("apply_sgd", call), f32({-1, 3})));
  EXPECT_TRUE(isClose(run("apply_sgd", {.inputs = {f32({1}), f32({500})}}), f32({0.5})));
}

TEST(apply_sgd, KeepsTheRateInFloat64) {
  const Call call = {.inputs = {f32({1e9, 1}), f32({1e10, kInf})}, .floats = {0.1}};
  const std::vector<double> result = valuesOf(run("apply_sgd", call));
  EXPECT_NEAR(result[0], 0, 1e-5);
  EXPECT_EQ(result[1], -kInf);
}

}  // namespace
}  // namespace sd::test
