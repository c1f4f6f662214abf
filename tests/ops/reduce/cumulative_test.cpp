#include "harness/op_test.h"

namespace sd::test {
namespace {

void scans(Sampler& s) {
  s.add({.inputs = {s.data({2, s.n}, 0.9, 1.1)}, .ints = {0, 0}});
  s.add({.inputs = {s.data({3, s.n}, 0.9, 1.1)}, .ints = {1, 0, -1}});
  s.add({.inputs = {s.data({s.n, 3}, 0.9, 1.1), i32({0})}, .ints = {0, 1}});
  s.add({.inputs = {s.data({2, s.n, 3})}, .ints = {1, 1, 0, 2}});
}

SAMPLES_FROM(cumsum, scans);
SAMPLES_FROM(cumprod, scans);

TEST(cumsum, HasEveryMode) {
  const NDArray x = f32({2, 2}, {1, 2, 3, 4});
  EXPECT_TRUE(
      isEqual(run("cumsum", {.inputs = {x}, .ints = {0, 0, 0}}), f32({2, 2}, {1, 2, 4, 6})));
  EXPECT_TRUE(
      isEqual(run("cumsum", {.inputs = {x}, .ints = {1, 1, 1}}), f32({2, 2}, {2, 0, 4, 0})));
  EXPECT_TRUE(isEqual(run("cumsum", {.inputs = {x, i32.zeros({0})}, .ints = {0, 0}}),
                      f32({2, 2}, {1, 3, 6, 10})));
  EXPECT_TRUE(isEqual(run("cumsum", {.inputs = {i64({1LL << 60, 1})}, .ints = {0, 0}}),
                      i64({1LL << 60, (1LL << 60) + 1})));
}

TEST(cumsum, TakesAxisZeroOfAScalar) {
  EXPECT_TRUE(
      isEqual(run("cumsum", {.inputs = {f32.scalar(2)}, .ints = {0, 0, 0}}), f32.scalar(2)));
  EXPECT_TRUE(refuses("cumsum", {.inputs = {f32.scalar(2)}, .ints = {0, 0, 1}}, "out of range"));
}

TEST(cumsum, DoesNotDrift) {
  const NDArray sums = run("cumsum", {.inputs = {f32.filled({1000000}, 0.1)}, .ints = {0, 0}});
  EXPECT_FLOAT_EQ(sums.e<float>(999999), 100000);
}

TEST(cumprod, StartsFromOneIfExclusive) {
  EXPECT_TRUE(
      isEqual(run("cumprod", {.inputs = {i32({2, 3, 4})}, .ints = {1, 0}}), i32({1, 2, 6})));
}

TEST(cumprod_bp, IsRightAtZeros) {
  EXPECT_TRUE(
      isEqual(run("cumprod_bp", {.inputs = {f32({2, 0, 3}), f32({1, 1, 1})}, .ints = {0, 0}}),
              f32({1, 8, 0})));
}

}  // namespace
}  // namespace sd::test
