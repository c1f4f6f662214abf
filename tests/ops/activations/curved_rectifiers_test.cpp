#include "harness/op_test.h"

namespace sd::test {
namespace {

SAMPLES(hardswish) {
  s.add({.inputs = {s.data({3, s.n}, -5, 5)}});
}

SAMPLES(celu) {
  s.add({.inputs = {s.data({3, s.n})}});
  s.add({.inputs = {s.data({s.n})}, .floats = {2}});
}

TEST(hardswish, IsAParabolaBetweenTwoLines) {
  EXPECT_TRUE(isClose(run("hardswish", {.inputs = {f32({-kInf, -4, -1.5, 1.5, 4, kInf, kNan})}}),
                      f32({0, 0, -0.375, 1.125, 4, kInf, kNan})));
}

TEST(celu, ScalesBothAxesByAlpha) {
  EXPECT_TRUE(isClose(run("celu", {.inputs = {f64({-kInf, -1, 0, 3000})}, .floats = {2}}),
                      f64({-2, 2 * std::expm1(-0.5), 0, 3000})));
}

}  // namespace
}  // namespace sd::test
