#include "harness/op_test.h"

namespace sd::test {
namespace {

SAMPLES(tensormmul) {
  s.add({.inputs = {s.data({3, s.n, 4}), s.data({4, 2, 3})}, .ints = {2, 2, 0, 2, 0, -1}});
  s.add({.inputs = {s.data({s.n, 3}), s.data({3})}, .ints = {1, 1, 1, 0}});
  s.add({.inputs = {s.data({2, 3}), s.data({3, 2})}, .ints = {2, 0, 1, 2, 1, 0}});
  s.add({.inputs = {s.data({s.n}), s.data({2})}, .ints = {0, 0}});
}

TEST(tensormmul, PairsTheAxesInTheGivenOrder) {
  const Arrays inputs = {f32({2, 2}, {1, 2, 3, 4}), f32({2, 2}, {1, 10, 100, 1000})};
  EXPECT_TRUE(
      isEqual(run("tensormmul", {.inputs = inputs, .ints = {2, 0, 1, 2, 1, 0}}), f32.scalar(4231)));
  EXPECT_TRUE(isEqual(run("tensormmul", {.inputs = inputs, .ints = {1, 0, 1, 1}}),
                      f32({2, 2}, {31, 3100, 42, 4200})));
  EXPECT_TRUE(refuses("tensormmul", {.inputs = inputs, .ints = {2, 0, 0, 2, 1, 0}}, "repeat"));
}

SAMPLES(batched_gemm) {
  const LongType m = s.n + 1;
  s.add({.inputs = {s.data({2}), s.data({2}, 0, 0), s.data({m, 4}), s.data({m, 4}), s.data({4, 3}),
                    s.data({4, 3})},
         .ints = {0, 112, m, 3, 4, m, 3, m, 2}});
}

TEST(batched_gemm, ScalesEachProductAndWhatItsOutputHeld) {
  const NDArray a = f32({1, 2}, {1, 2});
  const NDArray b = f32({2, 1}, {3, 4});
  const Arrays c = {f32.filled({1, 1}, kNan), f32.filled({1, 1}, 100)};
  runInto("batched_gemm",
          {.inputs = {f32({1, 2}), f32({0, 3}), a, a, b, b}, .ints = {0, 0, 1, 1, 2, 1, 2, 1, 2}},
          c);
  EXPECT_TRUE(isEqual(c[0], f32.filled({1, 1}, 11)));
  EXPECT_TRUE(isEqual(c[1], f32.filled({1, 1}, 322)));
}

TEST(batched_gemm, TakesTheLeadingDimensionsThatNd4jSends) {
  const Call call = {.inputs = {f32({1}), f32({0}), f32.counting({2, 3}), f32.counting({3, 4})},
                     .ints = {0, 0, 2, 4, 3, 2, 4, 3, 1}};
  EXPECT_TRUE(isEqual(run("batched_gemm", call), f32({2, 4}, {20, 23, 26, 29, 56, 68, 80, 92})));
}

TEST(batched_gemm, RefusesALeadingDimensionThatLeavesTheMatrix) {
  const NDArray a = f32.zeros({2, 2});
  EXPECT_TRUE(refuses("batched_gemm",
                      {.inputs = {f32({1}), f32({0}), a, a}, .ints = {0, 0, 2, 2, 2, 2, 9, 2, 1}},
                      "ldb must be 2"));
}

SAMPLES(axpy) {
  s.add({.inputs = {s.data({2, s.n}), s.data({2, s.n})}, .floats = {0.5}});
  s.add({.inputs = {s.data({s.n}), s.data({s.n}), s.data({})}});
}

TEST(axpy, ScalesYAndPrefersTheInputToTheArgument) {
  EXPECT_TRUE(
      isEqual(run("axpy", {.inputs = {f32({1, 2}), f32({3, 4})}, .floats = {2}}), f32({7, 10})));
  EXPECT_TRUE(
      isEqual(run("axpy", {.inputs = {f32({1, 2}), f32({3, 4}), f32.scalar(10)}, .floats = {2}}),
              f32({31, 42})));
}

SAMPLES(cross) {
  s.add({.inputs = {s.data({2, s.n, 3}), s.data({2, s.n, 3})}});
}

TEST(cross, IsRightHanded) {
  EXPECT_TRUE(
      isEqual(run("cross", {.inputs = {i32({1, 2, 3}), i32({4, 5, 6})}}), i32({-3, 6, -3})));
  EXPECT_TRUE(refuses("cross", {.inputs = {f32({1, 2}), f32({1, 2})}}, "length 3"));
}

}  // namespace
}  // namespace sd::test
