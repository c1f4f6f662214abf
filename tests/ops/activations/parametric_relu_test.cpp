#include "harness/op_test.h"

namespace sd::test {
namespace {

SAMPLES(parametric_relu) {
  s.add({.inputs = {s.data({2, 3, s.n}), s.data({3, 1})}});
  s.add({.inputs = {s.data({s.n}), s.data({s.n})}});
}

TEST(parametric_relu, BroadcastsTheSlopes) {
  EXPECT_TRUE(
      isEqual(run("parametric_relu", {.inputs = {f32({2, 2}, {-4, -4, 0, 3}), f32({0.5, 2})}}),
              f32({2, 2}, {-2, -8, 0, 3})));
}

}  // namespace
}  // namespace sd::test
