#include "harness/op_test.h"

namespace sd::test {
namespace {

SAMPLES(grid_sample) {
  s.add({.inputs = {s.data({2, 3, 4, 5}), s.data({2, s.n, 3, 2}, -1.3, 1.3)}});
  s.add({.inputs = {s.data({s.n, 2, 4}), s.data({s.n, 70, 1})}, .ints = {1, 1}});
  s.add({.inputs = {s.data({1, s.n, 2, 3, 4}), s.data({1, 2, 2, 2, 3})},
         .ints = {2, 2},
         .bools = {true}})
      .loosenedBy(4);
}

TEST(grid_sample, TakesTheLastAxisFirst) {
  const Call call = {
      .inputs = {f32({1, 1, 2, 2}, {0, 4, 8, 12}), f32({1, 1, 3, 2}, {1, -1, 0, 1, -0.5, 0})},
      .bools = {true}};
  EXPECT_TRUE(isClose(run("grid_sample", call), f32({1, 1, 1, 3}, {4, 10, 5})));
}

TEST(grid_sample, PadsAsAsked) {
  const auto padded = [](LongType mode) {
    return run("grid_sample", {.inputs = {f32({1, 1, 2}, {2, 6}), f32({1, 3, 1}, {-1, 2, -2.5})},
                               .ints = {0, mode}});
  };
  EXPECT_TRUE(isClose(padded(0), f32({1, 1, 3}, {1, 0, 0})));
  EXPECT_TRUE(isClose(padded(1), f32({1, 1, 3}, {2, 6, 2})));
  EXPECT_TRUE(isClose(padded(2), f32({1, 1, 3}, {2, 4, 6})));
}

TEST(grid_sample, GivesZerosOutsideWhateverTheImageHolds) {
  const Call call = {.inputs = {f32({1, 1, 2}, {kNan, kInf}), f32({1, 3, 1}, {9, kNan, -kInf})}};
  EXPECT_TRUE(isEqual(run("grid_sample", call), f32.zeros({1, 1, 3})));
}

SAMPLES(affine_grid) {
  s.add({.inputs = {s.data({s.n, 2, 3}), i64({s.n, 1, 3, 4})}});
  s.add({.inputs = {s.data({2, 3, 4}), i64({2, 1, 2, s.n, 3})}, .bools = {true}});
}

TEST(affine_grid, MapsTheCentresOfPixels) {
  Call call = {.inputs = {f32({1, 2, 3}, {2, 0, 1, 0, 1, 5}), i64({1, 3, 1, 2})}};
  EXPECT_TRUE(isClose(run("affine_grid", call), f32({1, 1, 2, 2}, {0, 5, 2, 5})));

  call.bools = {true};
  EXPECT_TRUE(isClose(run("affine_grid", call), f32({1, 1, 2, 2}, {-1, 5, 3, 5})));
}

}  // namespace
}  // namespace sd::test
